package deploy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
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
	// IsDeferred says that the objects can be read only during the run: a hook comes first, or their path names an image.
	IsDeferred bool
	// ObjectFiles are what Objects were read from.
	ObjectFiles []watch.Input
	// Releases still hold the templates that name an image.
	Releases []helm.Release

	namespaces helm.Namespaces
	// pathTemplates are those of kustomize's paths.
	pathTemplates, releaseTemplates template.Set
}

// Read reads every manifest that it can, so that a mistake stops the run before it begins. It returns a Module also with an error.
func Read(ctx context.Context, module config.Module, namespaces helm.Namespaces, vars template.Vars) (*Module, error) {
	m := &Module{Config: module, namespaces: namespaces}
	var problems textfile.Problems
	problems.Add(CheckSupported(module))

	var err error
	m.Releases, err = helm.Releases(module, namespaces, m.releaseTemplates.Planning(vars))
	problems.Add(err)

	paths, err := m.kustomizePaths(m.pathTemplates.Planning(vars))
	problems.Add(err)
	m.IsDeferred = len(module.Manifests.Hooks.Before) > 0 || m.pathTemplates.Deferred() > 0
	if !m.IsDeferred {
		m.Objects, err = m.readObjects(ctx, paths, func(input watch.Input) { m.ObjectFiles = append(m.ObjectFiles, input) })
		problems.Add(err)
	}
	return m, problems.Err()
}

// IsEmpty reports whether there is certain to be nothing to deploy.
func (m *Module) IsEmpty() bool {
	return !m.IsDeferred && len(m.Objects) == 0 && len(m.Config.Releases()) == 0
}

// MayUseAnyImage reports whether there are objects that cannot be seen before the run.
func (m *Module) MayUseAnyImage() bool { return m.IsDeferred || len(m.Releases) > 0 }

// Templates lists the module's sets of templates.
func (m *Module) Templates() []*template.Set {
	return []*template.Set{&m.pathTemplates, &m.releaseTemplates}
}

// Inputs are the files that affect the deployment, apart from ObjectFiles.
func (m *Module) Inputs() []watch.Input {
	inputs := chartInputs(m.Releases)
	for _, around := range hooksOf(m.Config) {
		inputs = append(inputs, hooks.Inputs(m.Config, hooks.OnHost(around.Before), hooks.OnHost(around.After))...)
	}
	return inputs
}

func chartInputs(releases []helm.Release) []watch.Input {
	var inputs []watch.Input
	for _, release := range releases {
		for _, path := range release.Paths {
			// Helm itself writes these.
			inputs = append(inputs, watch.Path(path).Less(path, "Chart.lock", "charts/*.tgz", "tmpcharts*"))
		}
	}
	return inputs
}

// keyedHooks are a pair of hook lists, with the key that they are written under.
type keyedHooks struct {
	config.Hooks
	key string
}

func kubectlOf(module config.Module) *config.Kubectl {
	return cmp.Or(module.Deploy.Kubectl, &config.Kubectl{})
}

func helmOf(module config.Module) *config.Helm { return cmp.Or(module.Deploy.Helm, &config.Helm{}) }

func hooksOf(module config.Module) []keyedHooks {
	return []keyedHooks{
		{module.Manifests.Hooks, "manifests.hooks"},
		{kubectlOf(module).Hooks, "deploy.kubectl.hooks"},
		{helmOf(module).Hooks, "deploy.helm.hooks"},
	}
}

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
	for _, around := range hooksOf(module) {
		for _, hook := range slices.Concat(around.Before, around.After) {
			if hook.Container != nil {
				isSet[around.key+".container"] = true
			}
			if hook.Host != nil && hook.Host.WithChange {
				isSet[around.key+".withChange"] = true
			}
		}
	}
	var problems textfile.Problems
	for _, key := range slices.Sorted(maps.Keys(isSet)) {
		if isSet[key] {
			problems.Add(module.Errorf(key, "%s is not supported; deploy with Skaffold, and then run a plain `verify`", key))
		}
	}
	return problems.Err()
}

// keyedPath is a path, with the key that it is written under.
type keyedPath struct{ key, path string }

// kustomizePaths leaves out those whose template is broken.
func (m *Module) kustomizePaths(expand template.Expander) ([]keyedPath, error) {
	kustomize := m.Config.Manifests.Kustomize
	if kustomize == nil {
		return nil, nil
	}
	written := kustomize.Paths
	if len(written) == 0 {
		written = []string{"."}
	}
	var (
		paths    []keyedPath
		problems textfile.Problems
	)
	for i, text := range written {
		key := fmt.Sprint("manifests.kustomize.paths.", i)
		path, err := expand(text)
		if err != nil {
			problems.Add(m.Config.Errorf(key, "%v", err))
			continue
		}
		paths = append(paths, keyedPath{key, m.Config.Resolve(key, path)})
	}
	return paths, problems.Err()
}

func (m *Module) rawPatterns() []keyedPath {
	const implied = "k8s/*.yaml"
	written := m.Config.Manifests.RawYAML
	if matches, _ := filepath.Glob(m.Config.Resolve("", implied)); m.Config.ImpliesManifests && len(matches) > 0 {
		written = []string{implied}
	}
	patterns := make([]keyedPath, len(written))
	for i, pattern := range written {
		key := fmt.Sprint("manifests.rawYaml.", i)
		patterns[i] = keyedPath{key, m.Config.Resolve(key, pattern)}
	}
	return patterns
}

// readObjects tells reads of each input before it reads that.
func (m *Module) readObjects(ctx context.Context, kustomizations []keyedPath, reads func(watch.Input)) ([]manifest.Object, error) {
	var (
		all      []manifest.Object
		problems textfile.Problems
	)
	add := func(key string, objects []manifest.Object, err error) {
		all = append(all, objects...)
		if err != nil && !textfile.IsPlaced(err) {
			err = m.Config.Errorf(key, "%v", err)
		}
		problems.Add(err)
	}
	for _, pattern := range m.rawPatterns() {
		reads(watch.Glob(pattern.path))
		objects, err := manifest.Read(ctx, pattern.path, nil)
		add(pattern.key, objects, err)
	}
	for _, folder := range kustomizations {
		readsFile := func(file string) { reads(watch.Path(file)) }
		objects, err := manifest.Kustomize(folder.path, m.Config.Manifests.Kustomize.BuildArgs, readsFile)
		add(folder.key, objects, err)
	}
	return all, problems.Err()
}
