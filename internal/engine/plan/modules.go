package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/pkg/config"
)

func (p *planner) readModules(ctx context.Context) {
	wanted := p.plan.Request.Application
	if wanted == 0 {
		return
	}
	hasContent := false
	for i, written := range p.plan.Config.Modules {
		if wanted == CheckApplication && deploy.CheckSupported(written) != nil {
			continue
		}
		module, err := deploy.Read(ctx, written, p.moduleOptions(i), p.vars)
		p.problems.Add(err)
		if wanted == CheckApplication {
			p.plan.Warnings = append(p.plan.Warnings, module.Preview(ctx, p.vars)...)
		}
		p.moveModule(module)
		p.warnOfModule(module)
		p.mayUse(slices.Concat(p.imagesOf(module), p.plan.values.namesIn(module.Objects)), template.Uses{})
		p.use(p.plan.values.selector.References(module.Objects), usesOf(module.Templates()...))
		p.plan.modules = append(p.plan.modules, module)
		p.plan.Inputs = append(p.plan.Inputs, module.ObjectFiles...)
		// What could not be read has been reported as that.
		hasContent = hasContent || !module.IsEmpty() || err != nil
	}
	hasOwnConfig := slices.ContainsFunc(p.plan.Config.Modules, func(module config.Module) bool { return !module.IsSkaffolds() })
	hasArtifacts := len(p.plan.values.artifacts) > 0
	switch {
	case hasContent:
		p.plan.Requires.Cluster = true
	case wanted == RenderApplication && hasArtifacts && !hasOwnConfig:
		// Skaffold renders such a config to nothing, and scripts rely on that.
		p.warnf("%s", noManifests(p.plan.Config))
	case wanted == RenderApplication, wanted == DeployToStay, wanted == Undeploy:
		p.problems.Add(errors.New(noManifests(p.plan.Config)))
	}
}

func noManifests(pipeline *config.Pipeline) string {
	message := pipeline.File + " has no manifests: add some under `manifests:`"
	if len(pipeline.Profiles) > 0 {
		message += ", or pick a profile that has some with -p (" + strings.Join(pipeline.Profiles, ", ") + ")"
	}
	return message
}

// moveModule does nothing unless the namespace is ephemeral.
func (p *planner) moveModule(module *deploy.Module) {
	mover := p.plan.values.mover
	if mover == nil {
		return
	}
	p.problems.Add(mover.Move(module.Objects))

	var overridden []string
	if kubectl := module.Config.Deploy.Kubectl; kubectl != nil {
		overridden = append(overridden, kubectl.DefaultNamespace, deploy.ApplyFlags(module.Config).Namespace)
	}
	for _, release := range module.Config.Releases() {
		overridden = append(overridden, release.Namespace)
	}
	// The run has no other need of these templates, so one that is broken is no mistake.
	expand := new(template.Set).Planning(template.Vars{Known: p.vars.Known, DefersCommands: true})
	for _, written := range overridden {
		namespace, _ := expand(written)
		mover.Override(namespace)
	}
}

func (p *planner) warnOfModule(module *deploy.Module) {
	p.plan.Warnings = slices.Concat(p.plan.Warnings, module.Warnings, p.plan.values.unreplacedWarnings(module.Objects))
	target := p.plan.Target
	for _, object := range module.Objects {
		if own := object.GetNamespace(); target.NamespaceIsChosen && own != "" && own != target.Namespace {
			name := object.GetKind() + " " + manifest.NameOrPrefix(object)
			p.warnf("%s: it names its own namespace, %s, so it does not go into %s", name, own, target.Namespace)
		}
	}
}

// imagesOf names the images that the module may run.
func (p *planner) imagesOf(module *deploy.Module) []string {
	if !module.MayUseAnyImage() {
		return p.plan.values.selector.Images(module.Objects)
	}
	var names []string
	for _, artifact := range p.plan.values.artifacts {
		names = append(names, artifact.Image)
	}
	return names
}
