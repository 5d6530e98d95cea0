package plan

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/pkg/config"
)

// values works out the images and variables that a stage sees, from those that the run has produced so far.
type values struct {
	target  Target
	environ map[string]string
	// overrides come from --env and --env-file, and beat everything.
	overrides []envfile.Var
	registry  image.Settings
	artifacts []build.Artifact
	// supplied maps the names of the images that need no build to their references.
	supplied map[string]string
	// artifactOf maps each variable that waits for a build to that artifact's name.
	artifactOf map[string]string
	// mover is nil unless the namespace is ephemeral.
	mover *manifest.Mover
	// selector and setters are for the application's manifests.
	selector manifest.Selector
	setters  manifest.Setters
	// rules hold for the application while the tests run.
	rules  config.ApplicationRules
	helper helperSite
}

func newValues(pipeline *config.Pipeline, target Target, settings Settings) (*values, error) {
	v := &values{
		target: target, environ: settings.Environ, overrides: settings.Env, artifacts: build.Artifacts(pipeline),
		supplied: map[string]string{}, artifactOf: map[string]string{},
		selector: newSelector(pipeline, settings.ResourceSelector), setters: settings.Set, rules: pipeline.Application,
	}
	if target.IsEphemeral {
		v.mover = manifest.NewMover(target.Namespace)
	}
	var err error
	v.registry, err = image.ReadSettings(settings.GlobalConfig, target.Context)
	// Without images, the settings are only passed on to hooks.
	if err != nil && len(settings.Images)+len(v.artifacts) > 0 {
		return nil, err
	}
	if settings.DefaultRepo != nil {
		v.registry.DefaultRepo = *settings.DefaultRepo
	}
	for _, built := range settings.Images {
		if v.supplied[v.spelling(built.Name)], err = v.registry.Relocate(built.Tag); err != nil {
			return nil, err
		}
	}
	for position, artifact := range v.artifacts {
		for _, name := range image.VarNames(position, artifact.Image) {
			if v.supplied[artifact.Image] == "" && !v.isOverridden(name) {
				v.artifactOf[name] = artifact.Image
			}
		}
	}
	return v, nil
}

func (v *values) isOverridden(name string) bool {
	return slices.ContainsFunc(v.overrides, func(variable envfile.Var) bool { return variable.Name == name })
}

// spelling is the name under which an image is known: its artifact's, or else that under which it was first supplied.
func (v *values) spelling(name string) string {
	var known []string
	for _, each := range v.inOrder(v.supplied) {
		known = append(known, each.Name)
	}
	if match, isKnown := image.Match(known, name); isKnown {
		return match
	}
	return name
}

// artifact takes a name in any spelling.
func (v *values) artifact(name string) (build.Artifact, bool) {
	name = v.spelling(name)
	at := slices.IndexFunc(v.artifacts, func(artifact build.Artifact) bool { return artifact.Image == name })
	if at < 0 {
		return build.Artifact{}, false
	}
	return v.artifacts[at], true
}

// beforeRun is what templates see before any step.
func (v *values) beforeRun() template.Vars {
	return template.Vars{Known: v.vars(v.supplied, nil), Late: slices.Sorted(maps.Keys(v.artifactOf))}
}

// artifactsBehind names the artifacts that are among those images, or whose variables some templates name.
func (v *values) artifactsBehind(images []string, uses template.Uses) []string {
	var names []string
	for _, name := range images {
		if artifact, isArtifact := v.artifact(name); isArtifact {
			names = append(names, artifact.Image)
		}
	}
	for _, variable := range uses.Names {
		if name, waits := v.artifactOf[variable]; waits {
			names = append(names, name)
		}
	}
	return names
}

// images adds the supplied images to those that have been built.
func (v *values) images(built map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, built)
	maps.Copy(all, v.supplied)
	return all
}

// inOrder lists images in the config's order, and then those that are only supplied.
func (v *values) inOrder(images map[string]string) []image.Built {
	var builds []image.Built
	for _, artifact := range v.artifacts {
		builds = append(builds, image.Built{Name: artifact.Image, Tag: images[artifact.Image]})
	}
	for _, name := range slices.Sorted(maps.Keys(images)) {
		if !slices.ContainsFunc(v.artifacts, func(artifact build.Artifact) bool { return artifact.Image == name }) {
			builds = append(builds, image.Built{Name: name, Tag: images[name]})
		}
	}
	return builds
}

// vars are what templates see, given the images and the variables that steps have set.
func (v *values) vars(images, fromSteps map[string]string) map[string]string {
	vars := map[string]string{}
	maps.Copy(vars, v.environ)
	if v.target.Namespace != "" {
		vars[executor.NamespaceVariable] = v.target.Namespace
	}
	image.AddVars(vars, v.inOrder(images))
	maps.Copy(vars, fromSteps)
	for _, variable := range v.overrides {
		vars[variable.Name] = variable.Value
	}
	return vars
}

// varsWithoutBuilds are for the commands that build nothing. They leave an artifact's image as it is written, which means its tag latest.
func (v *values) varsWithoutBuilds() map[string]string {
	asWritten := map[string]string{}
	for _, artifact := range v.artifacts {
		asWritten[artifact.Image] = artifact.ImageName() + ":latest"
	}
	return v.vars(v.images(asWritten), nil)
}

// current is the images and variables that exist at one moment of a run.
type current struct {
	images, vars map[string]string
	// env is given to every test.
	env []corev1.EnvVar
}

func (v *values) now(state *work.State) current {
	images, fromSteps := v.images(state.Images.All()), state.Variables.All()
	return current{images: images, vars: v.vars(images, fromSteps), env: v.testEnv(fromSteps)}
}

func (v *values) testEnv(fromSteps map[string]string) []corev1.EnvVar {
	var env []corev1.EnvVar
	for _, name := range slices.Sorted(maps.Keys(fromSteps)) {
		env = append(env, corev1.EnvVar{Name: name, Value: fromSteps[name]})
	}
	for _, variable := range v.overrides {
		env = append(env, corev1.EnvVar{Name: variable.Name, Value: variable.Value})
	}
	return env
}

// checkBuilt refuses the name of an artifact that has no build, as in a teardown after a failed one.
func (v *values) checkBuilt(images map[string]string, names []string) error {
	for _, name := range names {
		if artifact, isArtifact := v.artifact(name); isArtifact && images[artifact.Image] == "" {
			return fmt.Errorf("%s has not been built", name)
		}
	}
	return nil
}

// hookEnv has the variables that Skaffold gives its hooks.
func (v *values) hookEnv() []string {
	workDir, _ := filepath.Abs(".") // empty if it has been removed
	env := []string{
		"SKAFFOLD_RUN_ID=" + v.target.RunID,
		"SKAFFOLD_WORK_DIR=" + workDir,
		"SKAFFOLD_DEFAULT_REPO=" + v.registry.DefaultRepo,
		"SKAFFOLD_KUBE_CONTEXT=" + v.target.Context,
		"SKAFFOLD_NAMESPACES=" + v.target.Namespace,
		executor.NamespaceVariable + "=" + v.target.Namespace,
	}
	if isMultiLevel := v.registry.MultiLevel; isMultiLevel != nil {
		env = append(env, fmt.Sprint("SKAFFOLD_MULTI_LEVEL_REPO=", *isMultiLevel))
	}
	return env
}
