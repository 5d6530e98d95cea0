// Package docker builds an image from a Dockerfile, with the Docker CLI.
package docker

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
)

// Kind describes the builder. It also serves an artifact that chooses none.
var Kind = builder.Kind{
	Key:       "docker",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Docker != nil },
	Templates: templates,
	BaseNames: baseNames,
	New:       newBuilder,
}

// untagLimit keeps an engine that hangs from holding up a run that has been stopped.
const untagLimit = 10 * time.Second

type dockerBuilder struct {
	*Sources
	settings config.DockerBuild
	// unnoticed is that of the last HashSources.
	unnoticed string
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	settings, args, err := expandSettings(job)
	if err != nil {
		return nil, err
	}
	return New(job, settings, args), nil
}

// New is for settings that have been expanded, and takes args in place of their BuildArgs.
func New(job builder.Job, settings config.DockerBuild, args map[string]string) builder.Builder {
	dockerfile := dockerfilePath(job, settings.Dockerfile)
	d := &dockerBuilder{settings: settings}
	d.Sources = &Sources{job: job, dockerfile: dockerfile, args: buildArgs{values: withImpliedArgs(job, dockerfile, args)}}
	d.cliFlags = settings.CLIFlags
	d.buildKit = chooseBuildKit(settings, job.Local)
	return d
}

func (d *dockerBuilder) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	settings := d.settings
	h.Text("docker", settings.Target, settings.Network, settings.SSH, fmt.Sprint(settings.Squash, settings.AddHost, settings.Secrets))
	complete, err := d.Sources.HashSources(ctx, h)
	d.unnoticed = h.Unnoticed()
	alwaysBuilds := settings.NoCache || settings.PullParent || len(settings.CLIFlags) > 0
	return complete && !alwaysBuilds, err
}

func (d *dockerBuilder) Location() builder.Location {
	if d.job.Push {
		return builder.InRegistry
	}
	return builder.InEngine
}

func (d *dockerBuilder) Build(ctx context.Context) (identity string, err error) {
	err = d.withSiblings(ctx, func(pinned pinnedDockerfile) error {
		d.pinnedTo = pinned.references
		identity, err = d.build(ctx, pinned)
		return err
	})
	return identity, err
}

func (d *dockerBuilder) build(ctx context.Context, pinned pinnedDockerfile) (string, error) {
	platform := ""
	switch len(d.job.Platforms) {
	case 0:
	case 1:
		platform = d.job.Platforms[0]
	default:
		return d.buildIndex(ctx, pinned)
	}
	id, release, err := d.buildFor(ctx, pinned, platform)
	if err != nil {
		return "", err
	}
	defer release()
	if d.job.Push {
		return d.job.Registry.PushFromEngine(ctx, id, d.job.Name)
	}
	return id, store.TagInEngine(ctx, id, d.job.Name)
}

// buildIndex pushes each platform's image under a tag of its own, and then an index of them all.
func (d *dockerBuilder) buildIndex(ctx context.Context, pinned pinnedDockerfile) (digest string, err error) {
	registry := d.job.Registry
	var variants []store.Variant
	for _, platform := range d.job.Platforms {
		id, release, err := d.buildFor(ctx, pinned, platform)
		if err != nil {
			return "", err
		}
		name := d.job.Name
		name.Tag += "_" + strings.ReplaceAll(platform, "/", "_")
		digest, err := registry.PushFromEngine(ctx, id, name)
		release()
		if err != nil {
			return "", err
		}
		image, err := registry.Fetch(ctx, name.Repository+"@"+digest, platform)
		if err != nil {
			return "", err
		}
		variants = append(variants, store.Variant{Platform: platform, Image: image})
	}
	return registry.Push(ctx, variants, d.job.Name)
}

// buildFor finds the image by a tag of its own, which keeps it in the engine until release is called.
// Another build could move the job's tag, and the containerd store may not know the id that --iidfile gives.
func (d *dockerBuilder) buildFor(ctx context.Context, pinned pinnedDockerfile, platform string) (id string, release func(), err error) {
	cli, err := d.findCLI(ctx)
	if err != nil {
		return "", nil, err
	}
	scratch, err := os.MkdirTemp("", "verify-build-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	dockerfile, err := d.writeDockerfile(pinned, scratch)
	if err != nil {
		return "", nil, err
	}

	fresh := d.job.Name.Fresh()
	command := []string{store.EngineProgram(), "build", "--tag", fresh.Tagged()}
	command = slices.Concat(command, cli.flags, d.flags(dockerfile, platform), []string{d.contextPath(scratch)})
	runner := tool.Runner{Env: cli.env, Sink: d.job.Sink}
	if err := runner.Run(ctx, command...); err != nil {
		return "", nil, err
	}
	release = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), untagLimit)
		defer cancel()
		_ = store.UntagInEngine(ctx, fresh) // a tag that stays does no harm
	}
	id, err = store.IDInEngine(ctx, fresh.Tagged())
	if err != nil {
		release()
		return "", nil, fmt.Errorf("the build left no image in the Docker engine: %w", err)
	}
	return id, release, nil
}

// contextPath is the name under which Docker gets the context.
//
// BuildKit keeps a copy of a context by its name, and does not read a file again while its size and time are the same.
// Nor does its cache notice that only a folder's mode has changed. So the context goes by a link whose name changes with such things.
func (d *dockerBuilder) contextPath(scratch string) string {
	if d.unnoticed == "" {
		return d.job.Dir
	}
	link := filepath.Join(scratch, "context-"+d.unnoticed[:16])
	if err := os.Symlink(d.job.Dir, link); err != nil {
		return d.job.Dir
	}
	return link
}
