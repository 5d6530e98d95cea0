package deploy

import (
	"context"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/stage/hooks"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// Values are what a module is rendered with.
type Values struct {
	// Images maps the names of images to what replaces them.
	Images map[string]string
	// Vars fill the templates that planning has left.
	Vars    map[string]string
	HookEnv []string
	// Reads is told of each input that planning could not know of.
	Reads func(watch.Input)
	Sink  result.Sink
}

// Rendered is a module with its images and templates filled in.
type Rendered struct {
	// Objects are in the order in which they are applied.
	Objects  []manifest.Object
	Releases []helm.Release
	// References are the images of Objects as they were written.
	References []string

	config config.Module
	hooks  hooks.Runner
}

// Render runs the manifests' hooks around its work. It leaves the module as it is.
func (m *Module) Render(ctx context.Context, values Values) (Rendered, error) {
	rendered := Rendered{config: m.Config, hooks: hooks.Runner{Module: m.Config, Env: values.HookEnv, Sink: values.Sink}}
	if err := rendered.hooks.Run(ctx, hooks.OnHost(m.Config.Manifests.Hooks.Before)); err != nil {
		return rendered, err
	}
	objects, err := m.objectsNow(ctx, values)
	if err != nil {
		return rendered, err
	}
	rendered.References = m.options.Selector.References(objects)
	m.options.Selector.Substitute(objects, values.Images)
	rendered.Objects = manifest.InApplyOrder(objects)
	if err := rendered.afterRendering(ctx, m.options.Selector); err != nil {
		return rendered, err
	}
	forHelm := m.options.Options
	forHelm.HooksComeFirst = len(helmOf(m.Config).Hooks.Before) > 0
	expand := m.releaseTemplates.Running(helm.Variables(values.Vars), template.CommandsUnder(ctx))
	rendered.Releases, err = helm.Releases(m.Config, forHelm, expand)
	rendered.passHooksToCharts()
	for _, input := range m.chartInputs(rendered.Releases) {
		values.Reads(input)
	}
	return rendered, err
}

func (m *Module) objectsNow(ctx context.Context, values Values) ([]manifest.Object, error) {
	if !m.IsDeferred {
		copies := make([]manifest.Object, len(m.Objects))
		for i, object := range m.Objects {
			copies[i] = object.DeepCopy()
		}
		return copies, nil
	}
	paths, err := m.objectPaths(m.pathTemplates.Running(values.Vars, template.CommandsUnder(ctx)))
	if err != nil {
		return nil, err
	}
	objects, warnings, err := m.readObjects(ctx, paths, func(input watch.Input) { values.Reads(m.asInput(input)) })
	for _, warning := range warnings {
		values.Sink.Warnf("%s", warning)
	}
	return objects, err
}
