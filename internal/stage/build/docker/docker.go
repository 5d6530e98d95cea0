// Package docker builds an image from a Dockerfile, with the Docker CLI.
package docker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
)

// Kind describes the builder. It also serves an artifact that chooses none.
var Kind = builder.Kind{
	Key:       "docker",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Docker != nil },
	Templates: templates,
	New:       newBuilder,
}

type dockerBuilder struct {
	job      builder.Job
	settings config.DockerBuild
	// dockerfile is an absolute path.
	dockerfile string
	buildArgs  map[string]string
}

func settingsOf(artifact config.Artifact) config.DockerBuild {
	return *cmp.Or(artifact.Docker, &config.DockerBuild{})
}

func templates(artifact config.Artifact) []builder.Template {
	var all []builder.Template
	args := settingsOf(artifact).BuildArgs
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if text := args[name]; text != nil {
			all = append(all, builder.Template{Key: "buildArgs." + name, Text: *text})
		} else {
			all = append(all, builder.Template{Key: "buildArgs." + name, Variable: name})
		}
	}
	return all
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	settings := settingsOf(job.Artifact)
	buildArgs, err := expandBuildArgs(job, settings.BuildArgs)
	if err != nil {
		return nil, err
	}
	path := cmp.Or(settings.Dockerfile, "Dockerfile")
	if !filepath.IsAbs(path) {
		path = filepath.Join(job.Dir, path)
	}
	return &dockerBuilder{job: job, settings: settings, dockerfile: path, buildArgs: buildArgs}, nil
}

func expandBuildArgs(job builder.Job, written map[string]*string) (map[string]string, error) {
	args := map[string]string{}
	maps.Copy(args, job.Required)
	expand := job.Expander()
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if written[name] == nil {
			if value, isSet := job.RunVars[name]; isSet {
				args[name] = value
			}
			continue
		}
		value, err := expand(*written[name])
		if err != nil {
			return nil, fmt.Errorf("build argument %s: %w", name, err)
		}
		args[name] = value
	}
	return args, nil
}

func (d *dockerBuilder) Location() builder.Location {
	if d.job.Push {
		return builder.InRegistry
	}
	return builder.InEngine
}

func (d *dockerBuilder) Build(ctx context.Context) (string, error) {
	platform := ""
	switch len(d.job.Platforms) {
	case 0:
	case 1:
		platform = d.job.Platforms[0]
	default:
		return d.buildIndex(ctx)
	}
	id, err := d.buildFor(ctx, platform)
	if err != nil {
		return "", err
	}
	if d.job.Push {
		return d.job.Registry.PushFromEngine(ctx, id, d.job.Name)
	}
	return id, store.TagInEngine(ctx, id, d.job.Name)
}

// buildIndex pushes each platform's image under a tag of its own, and then an index of them all.
func (d *dockerBuilder) buildIndex(ctx context.Context) (digest string, err error) {
	registry := d.job.Registry
	var variants []store.Variant
	for _, platform := range d.job.Platforms {
		id, err := d.buildFor(ctx, platform)
		if err != nil {
			return "", err
		}
		name := d.job.Name
		name.Tag += "_" + strings.ReplaceAll(platform, "/", "_")
		digest, err := registry.PushFromEngine(ctx, id, name)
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

// buildFor takes the id from a file, since another build could move the tag.
func (d *dockerBuilder) buildFor(ctx context.Context, platform string) (id string, err error) {
	scratch, err := os.MkdirTemp("", "verify-build-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	idFile := filepath.Join(scratch, "id")

	command := []string{"docker", "build", "--iidfile", idFile, "--tag", d.job.Name.Tagged()}
	command = append(command, d.flags(platform)...)
	command = append(command, d.job.Dir)
	runner := tool.Runner{Env: d.env(), Sink: d.job.Sink}
	if err := runner.Run(ctx, command...); err != nil {
		return "", err
	}
	text, err := os.ReadFile(idFile)
	return strings.TrimSpace(string(text)), err
}
