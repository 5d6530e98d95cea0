package deploy

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/stage/hooks"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// Module is one config's part of the application, as far as it can be read before the run.
type Module struct {
	Config config.Module
	// Objects are those of rawYaml and kustomize. There are none yet if IsDeferred is set.
	Objects []manifest.Object
	// IsDeferred says that the objects can be read only during the run: a hook comes first or changes them, or their path names an image.
	IsDeferred bool
	// ObjectFiles are what Objects were read from.
	ObjectFiles []watch.Input
	// Releases still hold the templates that name an image.
	Releases []helm.Release
	Warnings []string

	options Options
	// followsHooks says that a hook may write the files that the module reads.
	followsHooks bool
	// pathTemplates say where the plain objects come from, and where they go.
	pathTemplates, releaseTemplates template.Set
}

// Options are what a module is read with, apart from its config.
type Options struct {
	helm.Options
	Selector manifest.Selector
	// IsLastWithNamespace says that the run's namespace is the one that this module's deploy.kubectl names.
	IsLastWithNamespace bool
}

// Read reads every manifest that it can, so that a mistake stops the run before it begins. It returns a Module also with an error.
// options.HooksComeFirst tells of the hooks of builds and of other modules.
func Read(ctx context.Context, module config.Module, options Options, vars template.Vars) (*Module, error) {
	m := &Module{Config: module, options: options}
	var problems textfile.Problems
	problems.Add(CheckSupported(module))
	problems.Add(checkKubectlFlags(module))
	for _, lists := range hooksOf(module) {
		problems.Add(hooks.Check(module, lists.key, lists.Hooks))
	}

	hasOwnHook := len(module.Manifests.Hooks.Before) > 0
	forHelm := options.Options
	forHelm.HooksComeFirst = options.HooksComeFirst || hasOwnHook || len(module.Manifests.Hooks.After)+len(helmOf(module).Hooks.Before) > 0
	m.followsHooks = forHelm.HooksComeFirst
	var err error
	m.Releases, err = helm.Releases(module, forHelm, m.releaseTemplates.Planning(helm.PlanningVariables(vars)))
	problems.Add(err)

	paths, err := m.objectPaths(m.pathTemplates.Planning(vars))
	problems.Add(err)
	m.IsDeferred = hasOwnHook || options.HooksComeFirst && !paths.isEmpty() || m.pathTemplates.Deferred() > 0
	m.IsDeferred = m.IsDeferred || len(changingHooks(module)) > 0
	if !m.IsDeferred {
		m.Objects, m.Warnings, err = m.readObjects(ctx, paths, func(input watch.Input) { m.ObjectFiles = append(m.ObjectFiles, input) })
		problems.Add(err)
	}
	return m, problems.Err()
}

// IsEmpty reports whether there is certain to be nothing to deploy.
func (m *Module) IsEmpty() bool {
	return !m.IsDeferred && len(m.Objects) == 0 && len(m.Config.Releases()) == 0 && !HasHooks(m.Config)
}

// MayUseAnyImage reports whether there are objects that cannot be seen before the run.
func (m *Module) MayUseAnyImage() bool { return m.IsDeferred || len(m.Releases) > 0 }

// Templates lists the module's sets of templates.
func (m *Module) Templates() []*template.Set {
	return []*template.Set{&m.pathTemplates, &m.releaseTemplates}
}

// Inputs are the files that affect the deployment, apart from ObjectFiles.
func (m *Module) Inputs() []watch.Input {
	inputs := m.chartInputs(m.Releases)
	for _, around := range hooksOf(m.Config) {
		inputs = append(inputs, hooks.Inputs(m.Config, hooks.OnHost(around.Before), hooks.OnHost(around.After))...)
	}
	return inputs
}

// asInput keeps a hook that writes the files anew each time from cancelling every round of the dev loop.
func (m *Module) asInput(input watch.Input) watch.Input {
	if m.followsHooks {
		return input.AsGuess()
	}
	return input
}

func (m *Module) chartInputs(releases []helm.Release) []watch.Input {
	var inputs []watch.Input
	for _, release := range releases {
		for _, path := range release.Paths {
			// Helm itself writes these.
			input := watch.Path(path).Less(path, "Chart.lock", "requirements.lock", "charts/*.tgz", "tmpcharts*")
			inputs = append(inputs, m.asInput(input))
		}
	}
	return inputs
}

func kubectlOf(module config.Module) *config.Kubectl {
	return cmp.Or(module.Deploy.Kubectl, &config.Kubectl{})
}

func helmOf(module config.Module) *config.Helm { return cmp.Or(module.Deploy.Helm, &config.Helm{}) }

// CheckSupported refuses the ways to deploy that only Skaffold has.
func CheckSupported(module config.Module) error {
	isSet := map[string]bool{
		"deploy.docker":                  module.Deploy.Docker != nil,
		"deploy.kpt":                     module.Deploy.Kpt != nil,
		"deploy.cloudrun":                module.Deploy.CloudRun != nil,
		"deploy.kubectl.remoteManifests": kubectlOf(module).RemoteManifests != nil,
		"manifests.remoteManifests":      module.Manifests.RemoteManifests != nil,
		"manifests.kpt":                  module.Manifests.Kpt != nil,
		"manifests.transform":            module.Manifests.Transform != nil,
		"manifests.validate":             module.Manifests.Validate != nil,
	}
	var problems textfile.Problems
	for _, key := range slices.Sorted(maps.Keys(isSet)) {
		if isSet[key] {
			problems.Add(module.Errorf(key, "%s is not supported; deploy with Skaffold, and then run a plain `verify`", key))
		}
	}
	return problems.Err()
}
