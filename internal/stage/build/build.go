// Package build turns artifacts into images whose references are pinned to their content.
//
// It does what all builds share: the tag, the hooks, the cache, and taking the image to where it is needed.
// Making the image is left to a builder; package builder says what one must do.
package build

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/loader"
	"github.com/verify/verify/internal/stage/build/store"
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
	// Command is the name of the one that builds.
	Command   string
	SkipTests bool
	// KubeContext and Namespace are those of the run, also if it needs no cluster.
	KubeContext, Namespace string
	// Vars fill templates.
	Vars map[string]string
	// HookEnv is for hooks and custom builds.
	HookEnv []string
	// Reads, if set, is told of each input before the build reads it.
	Reads func(watch.Input)
	// Describes asks for Built.Startup, and Mirrors also for Built.Mirror.
	Describes, Mirrors bool
}

// Mode is what Skaffold calls the command. Its run stands for all that go on to use the image.
func (o Options) Mode() builder.Mode {
	if mode := builder.Mode(o.Command); mode == builder.ModeBuild || mode == builder.ModeDev {
		return mode
	}
	return builder.ModeRun
}

// Built is an artifact's image.
type Built struct {
	// Reference is by digest if it was pushed, and otherwise by a tag made of its id.
	Reference string
	// Tag is that of the tag policy.
	Tag string
	// Startup is nil unless it was asked for and could be read.
	Startup *helper.Startup
	// Mirror follows the sources from this image on. If it was asked for and is nil, MirrorErr says why.
	Mirror    *Mirror
	MirrorErr error
	// isReused says that the build was skipped, since its inputs had not changed.
	isReused bool
}

// Effects count the image as built, or as up to date.
func (b Built) Effects() result.Effects {
	if b.isReused {
		return result.Effects{ImagesUpToDate: 1}
	}
	return result.Effects{ImagesBuilt: 1}
}

// Build makes the artifact's image. earlier holds those of its bases.
func Build(ctx context.Context, artifact Artifact, earlier Earlier, options Options, sink result.Sink) (Built, error) {
	placed, err := place(artifact, options)
	if err != nil {
		return Built{}, err
	}
	job, err := newJob(artifact, placed, earlier, options, sink)
	if err != nil {
		return Built{}, err
	}
	job.Commands = template.CommandsUnder(ctx)
	job.Name.Tag, err = chooseTag(ctx, artifact, job, options)
	if err != nil {
		return Built{}, fmt.Errorf("cannot work out the tag: %w", err)
	}

	if len(artifact.Hooks.Before) > 0 {
		if err := runHooks(ctx, job, artifact.Hooks.Before, job.Name.Tagged()); err != nil {
			return Built{}, err
		}
		// An inputDigest tag has expanded the templates already, but a hook can change what their commands print.
		job.Templates = &template.Set{}
	}

	imageBuilder, err := artifact.kind().New(job)
	if err != nil {
		return Built{}, err
	}
	var built Built
	if options.Mirrors {
		built.Mirror, built.MirrorErr = beginMirror(imageBuilder)
	}
	identity, isReused, err := cachedBuild{job: job, builder: imageBuilder, disabled: options.NoCache, onRead: options.Reads}.run(ctx)
	if err != nil {
		return Built{}, err
	}
	reference, err := deliver(ctx, job, placed, imageBuilder.Location(), identity)
	if err != nil {
		return Built{}, err
	}
	built.Reference, built.Tag = options.Destination.Registry.ForNodes(reference), job.Name.Tag
	built.isReused = isReused
	if options.Describes || options.Mirrors {
		built.describe(ctx, job, imageBuilder.Location(), identity)
	}
	return built, runHooks(ctx, job, artifact.Hooks.After, reference)
}

// newJob leaves the tag empty.
func newJob(artifact Artifact, placed placement, earlier Earlier, options Options, sink result.Sink) (builder.Job, error) {
	dir, err := filepath.Abs(artifact.dir())
	if err != nil {
		return builder.Job{}, err
	}
	platforms, err := platformsToBuild(artifact, options)
	if err != nil {
		return builder.Job{}, err
	}
	required := map[string]string{}
	for _, requirement := range artifact.Requires {
		required[cmp.Or(requirement.Alias, requirement.Image)] = options.Destination.Registry.ForThisMachine(earlier.Images[requirement.Image])
	}
	insecure := slices.Concat(options.Insecure, options.Registry.Insecure, artifact.Module.Build.InsecureRegistries)
	return builder.Job{
		Artifact:    artifact.Artifact,
		Dir:         dir,
		Resolve:     artifact.resolve,
		Local:       artifact.local(),
		Required:    required,
		BuiltOn:     artifact.builtOnAmong(earlier.Images),
		Siblings:    earlier.siblingsOf(artifact, options),
		Cluster:     artifact.Module.Build.ClusterSettings(),
		KubeContext: options.KubeContext,
		Namespace:   options.Namespace,
		Mode:        options.Mode(),
		SkipTests:   options.SkipTests,
		Name:        store.Name{Repository: placed.repository},
		Push:        placed.push,
		Platforms:   platforms,
		Registry:    store.Registry{Insecure: insecure, Sink: sink},
		Archives:    archivesOf(placed.repository, dir),
		RunVars:     options.Vars,
		Templates:   &template.Set{},
		Env:         options.HookEnv,
		Sink:        sink,
	}, nil
}

// deliver takes an image from where its builder left it to where it will run, and returns its reference.
func deliver(ctx context.Context, job builder.Job, placed placement, location builder.Location, identity string) (string, error) {
	if location == builder.InRegistry {
		return job.Name.Tagged() + "@" + identity, nil
	}
	built := loader.Image{Name: job.Name, ID: identity}
	if location == builder.InArchive {
		built.Archive = job.Archives.Path(identity)
		if placed.runsInEngine {
			if err := loadIntoEngine(ctx, built); err != nil {
				return "", fmt.Errorf("cannot load the image into Docker (--push would need no Docker): %w", err)
			}
		}
	}
	reference := job.Name.Pinned(identity)
	if !placed.loader.Exists() {
		return reference, nil
	}
	return reference, placed.loader.Load(ctx, built, job.Sink)
}

// loadIntoEngine also moves the tag, since another build may name its base by that.
func loadIntoEngine(ctx context.Context, built loader.Image) error {
	if err := store.LoadIntoEngine(ctx, built.Archive); err != nil {
		return err
	}
	id, err := store.IDInEngine(ctx, built.Name.Pinned(built.ID))
	if err != nil {
		return err
	}
	return store.TagInEngine(ctx, id, built.Name)
}

func runHooks(ctx context.Context, job builder.Job, hooks []config.HostHook, reference string) error {
	env := []string{
		"SKAFFOLD_IMAGE=" + reference,
		"SKAFFOLD_IMAGE_REPO=" + job.ImageRepo(),
		"SKAFFOLD_IMAGE_TAG=" + job.Name.Tag,
		fmt.Sprint("SKAFFOLD_PUSH_IMAGE=", job.Push),
		"SKAFFOLD_BUILD_CONTEXT=" + job.Dir,
	}
	runner := tool.Runner{Env: append(env, job.Env...), Sink: job.Sink}
	return runner.Hooks(ctx, hooks, job.Resolve)
}
