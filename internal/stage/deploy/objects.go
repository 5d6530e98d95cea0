package deploy

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/watch"
)

// keyedPath is a path, with the key that it is written under.
type keyedPath struct{ key, path string }

// objectPaths say where a module's plain objects come from.
type objectPaths struct {
	patterns, kustomizations []keyedPath
	// namespace is where they go, if that is not the run's.
	namespace string
}

func (p objectPaths) isEmpty() bool { return len(p.patterns)+len(p.kustomizations) == 0 }

// objectPaths leaves out those that are wrong.
func (m *Module) objectPaths(expand template.Expander) (objectPaths, error) {
	var problems textfile.Problems
	resolve := func(list string, written []string) []keyedPath {
		var paths []keyedPath
		for i, text := range written {
			key := fmt.Sprint(list, ".", i)
			path, err := expand(text)
			if strings.HasPrefix(path, "gs://") {
				err = errors.New("a manifest in Google Cloud Storage is not supported; have a hook under manifests.hooks.before copy it")
			}
			if err != nil {
				problems.Add(m.Config.Errorf(key, "%v", err))
				continue
			}
			paths = append(paths, keyedPath{key, m.Config.Resolve(key, path)})
		}
		return paths
	}
	paths := objectPaths{
		patterns:       resolve("manifests.rawYaml", m.writtenPatterns()),
		kustomizations: resolve("manifests.kustomize.paths", m.writtenKustomizations()),
	}
	var err error
	paths.namespace, err = m.ownNamespace(expand)
	problems.Add(err)
	return paths, problems.Err()
}

func (m *Module) writtenPatterns() []string {
	const implied = "k8s/*.yaml"
	matches, _ := filepath.Glob(m.Config.Resolve("", implied)) // the pattern is valid
	if m.Config.ImpliesManifests && len(matches) > 0 {
		return []string{implied}
	}
	return m.Config.Manifests.RawYAML
}

func (m *Module) writtenKustomizations() []string {
	kustomize := m.Config.Manifests.Kustomize
	switch {
	case kustomize == nil:
		return nil
	case len(kustomize.Paths) == 0:
		return []string{"."}
	}
	return kustomize.Paths
}

// readObjects tells reads of each input before it reads that. The warnings are of patterns that match nothing.
func (m *Module) readObjects(
	ctx context.Context, paths objectPaths, reads func(watch.Input),
) (all []manifest.Object, warnings []string, err error) {
	var problems, unmatched textfile.Problems
	add := func(key string, objects []manifest.Object, err error) {
		all = append(all, objects...)
		switch {
		case errors.Is(err, manifest.ErrNoMatch):
			file, line := m.Config.Position(key)
			warnings = append(warnings, fmt.Sprintf("%s:%d: %v", file, line, err))
			unmatched.Add(m.Config.Errorf(key, "%v", err))
		case err != nil && !textfile.IsPlaced(err):
			problems.Add(m.Config.Errorf(key, "%v", err))
		default:
			problems.Add(err)
		}
	}
	for _, pattern := range paths.patterns {
		reads(watch.Glob(pattern.path))
		objects, err := manifest.ReadApplication(ctx, pattern.path, m.options.Setters)
		add(pattern.key, objects, err)
	}
	for _, folder := range paths.kustomizations {
		readsFile := func(file string) { reads(watch.Path(file)) }
		objects, err := manifest.Kustomize(folder.path, m.Config.Manifests.Kustomize.BuildArgs, m.options.Setters, readsFile)
		add(folder.key, objects, err)
	}
	read := len(all)
	all = m.asKubectlWould(all, paths.namespace)
	if read > 0 && len(all) == 0 {
		problems.Add(m.Config.Errorf("deploy.kubectl.flags", "the selector matches none of the %d objects", read))
	}
	// With nothing at all to deploy, the tests would run against whatever is in the cluster.
	if len(all) == 0 && len(m.Config.Releases()) == 0 {
		return nil, nil, slices.Concat(problems, unmatched).Err()
	}
	return all, warnings, problems.Err()
}

// Preview says what is wrong with deferred objects as their files are now. It is no error, since a hook may mend it.
func (m *Module) Preview(ctx context.Context, vars template.Vars) []string {
	if !m.IsDeferred || m.pathTemplates.Deferred() > 0 {
		return nil
	}
	paths, _ := m.objectPaths(m.pathTemplates.Running(vars.Known, vars.Commands)) // Read has reported that
	_, warnings, err := m.readObjects(ctx, paths, func(watch.Input) {})
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("unless a hook fixes it first: %v", err))
	}
	return warnings
}
