// Package build turns artifacts into images whose references are pinned to their content.
package build

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// Options hold for every build of a run.
type Options struct {
	Registry image.Settings
	// Tag, if set, replaces every tag policy.
	Tag string
	// Push, unless nil, replaces the config's choice and the destination's default.
	Push        *bool
	Destination Destination
	Platforms   []string
	Insecure    []string
	NoCache     bool
	// Vars fill templates.
	Vars map[string]string
	// HookEnv is for hooks and custom builds.
	HookEnv []string
	// Reads, if set, is told of each input before the build reads it.
	Reads func(watch.Input)
}

// Artifact is an artifact with the module that holds it.
type Artifact struct {
	config.Artifact
	Module config.Module
	// Key is where it is written.
	Key string
}

// Artifacts lists those of a config.
func Artifacts(pipeline *config.Pipeline) []Artifact {
	var artifacts []Artifact
	for _, module := range pipeline.Modules {
		for i, artifact := range module.Build.Artifacts {
			artifacts = append(artifacts, Artifact{artifact, module, fmt.Sprint("build.artifacts.", i)})
		}
	}
	return artifacts
}

func (a Artifact) dir() string { return a.Module.Resolve(a.Key, cmp.Or(a.Context, ".")) }

// Whole is the artifact's context, less what a .dockerignore leaves out.
func (a Artifact) Whole() watch.Input {
	ignore, _ := readIgnoreFile(filepath.Join(a.dir(), ".dockerignore")) // the build reports it
	return watch.Path(a.dir()).Less(a.dir(), ignore...)
}

// Unsupported names the artifact's builder if that is not one of ours.
func (a Artifact) Unsupported() string {
	for name, set := range map[string]config.Opaque{"bazel": a.Bazel, "jib": a.Jib, "kaniko": a.Kaniko, "buildpacks": a.Buildpacks} {
		if set != nil {
			return name
		}
	}
	switch {
	case a.Module.Build.Cluster != nil:
		return "build.cluster"
	case a.Module.Build.GoogleCloudBuild != nil:
		return "build.googleCloudBuild"
	}
	return ""
}

// Check finds what would keep the artifact from being built, without building it.
func (a Artifact) Check() error {
	if builder := a.Unsupported(); builder != "" {
		return a.Module.Errorf(a.Key+".image", "%s cannot be built here, as it uses %s; build it elsewhere and pass it with -a or --images", a.Image, builder)
	}
	if a.Docker != nil && (a.Ko != nil || a.Custom != nil) || a.Ko != nil && a.Custom != nil {
		return a.Module.Errorf(a.Key, "%s has more than one builder", a.Image)
	}
	if _, _, err := image.Split(repositoryOf(a.Image)); err != nil {
		return a.Module.Errorf(a.Key+".image", "%v", err)
	}
	if info, err := os.Stat(a.dir()); err != nil || !info.IsDir() {
		return a.Module.Errorf(a.Key+".context", "there is no folder %s", a.dir())
	}
	if a.Custom != nil && a.Custom.BuildCommand == "" {
		return a.Module.Errorf(a.Key+".custom", "a custom build needs a buildCommand")
	}
	return nil
}

// repositoryOf turns ko's ko://IMPORT/PATH into a name.
func repositoryOf(name string) string {
	if path, isKo := strings.CutPrefix(name, koScheme); isKo {
		return strings.ToLower(path)
	}
	return name
}

// builder is one way to make an image.
type builder interface {
	// sources writes all that the image is made from, but its base images. It is false if that cannot be known.
	sources(ctx context.Context, h *hasher) (complete bool, err error)
	// bases identifies those.
	bases(ctx context.Context) (string, error)
	// build pushes the image and returns its digest or, if the job does not push, returns its id.
	build(ctx context.Context) (string, error)
}

// job is one build.
type job struct {
	Artifact
	Options
	sink result.Sink
	// required maps aliases to references.
	required map[string]string

	dir, repository, tag string
	push                 bool
	platforms            []string
}

// Build returns a reference to the artifact's image, by digest if it was pushed and
// otherwise by a tag made of its id. images holds the artifacts that it requires.
func Build(ctx context.Context, artifact Artifact, images map[string]string, options Options, sink result.Sink) (string, error) {
	j, err := newJob(artifact, images, options, sink)
	if err != nil {
		return "", err
	}
	if j.tag, err = j.chooseTag(ctx); err != nil {
		return "", fmt.Errorf("cannot work out the tag: %w", err)
	}
	if err := j.hooks(ctx, j.Hooks.Before, j.tagged()); err != nil {
		return "", err
	}
	identity, err := j.buildOrReuse(ctx)
	if err != nil {
		return "", err
	}
	reference := j.tagged() + "@" + identity
	if !j.push {
		reference = j.pinned(identity)
		if err := j.load(ctx, identity); err != nil {
			return "", err
		}
	}
	return reference, j.hooks(ctx, j.Hooks.After, reference)
}

func newJob(artifact Artifact, images map[string]string, options Options, sink result.Sink) (*job, error) {
	j := &job{Artifact: artifact, Options: options, sink: sink, required: map[string]string{}, push: options.Destination.needsPush()}
	for _, required := range j.Requires {
		j.required[cmp.Or(required.Alias, required.Image)] = images[required.Image]
	}
	if choice := cmp.Or(options.Push, j.local().Push); choice != nil {
		j.push = *choice
	}
	for _, platforms := range [][]string{j.Module.Build.Platforms, artifact.Platforms, options.Platforms} {
		if len(platforms) > 0 {
			j.platforms = platforms
		}
	}
	if len(j.platforms) > 1 && !j.push {
		return nil, fmt.Errorf("an image for several platforms (%s) must be pushed; choose one with --platform", strings.Join(j.platforms, ", "))
	}
	relocated, err := options.Registry.Relocate(repositoryOf(j.Image))
	if err == nil {
		j.repository, _, err = image.Split(relocated)
	}
	if err == nil {
		j.dir, err = filepath.Abs(artifact.dir())
	}
	return j, err
}

func (j *job) local() config.LocalBuild { return *cmp.Or(j.Module.Build.Local, &config.LocalBuild{}) }

func (j *job) builder() builder {
	switch {
	case j.Ko != nil:
		return newKoBuilder(j)
	case j.Custom != nil:
		return customBuilder{j}
	}
	return dockerBuilder{j, *cmp.Or(j.Docker, &config.DockerBuild{})}
}

func (j *job) tagged() string { return j.repository + ":" + j.tag }

// pinned is a tag that no other content can have.
func (j *job) pinned(id string) string { return j.repository + ":" + strings.TrimPrefix(id, "sha256:") }

// vars fill the artifact's templates.
func (j *job) vars() map[string]string {
	vars := map[string]string{}
	maps.Copy(vars, j.Vars)
	maps.Copy(vars, j.required)
	vars["IMAGE_REPO"], vars["IMAGE_NAME"], vars["IMAGE_TAG"] = filepath.ToSlash(filepath.Dir(j.repository)), filepath.Base(j.repository), j.tag
	return vars
}

func (j *job) hooks(ctx context.Context, hooks []config.HostHook, reference string) error {
	env := append([]string{
		"SKAFFOLD_IMAGE=" + reference, "SKAFFOLD_IMAGE_REPO=" + j.repository, "SKAFFOLD_IMAGE_TAG=" + j.tag,
		fmt.Sprint("SKAFFOLD_PUSH_IMAGE=", j.push), "SKAFFOLD_BUILD_CONTEXT=" + j.dir,
	}, j.HookEnv...)
	return tool.Runner{Env: env, Sink: j.sink}.Hooks(ctx, hooks, func(dir string) string { return j.Module.Resolve(j.Key, dir) })
}
