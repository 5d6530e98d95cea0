// Package buildpacks builds an image with the pack CLI of Cloud Native Buildpacks.
package buildpacks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// Kind describes the builder.
var Kind = builder.Kind{
	Key:       "buildpacks",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Buildpacks != nil },
	Check:     check,
	Templates: templates,
	New:       newBuilder,
	BaseNames: baseNames,
	FindTool:  builder.OnPath("pack"),
}

type packBuilder struct {
	job builder.Job
	// settings have been expanded.
	settings config.BuildpacksBuild
}

func check(artifact config.Artifact) error {
	settings := artifact.BuildpacksSettings()
	for _, variable := range settings.Env {
		if !strings.Contains(variable, "=") {
			return fmt.Errorf("%q in env is not NAME=VALUE", variable)
		}
	}
	for _, volume := range settings.Volumes {
		if volume.Host == "" || volume.Target == "" {
			return errors.New("each of the volumes needs a host and a target")
		}
	}
	return nil
}

func templates(artifact config.Artifact) []builder.Template {
	return builder.ListTemplates("env", artifact.BuildpacksSettings().Env)
}

// baseNames is never complete, since the builder and the descriptor name images too.
func baseNames(artifact config.Artifact, _ string) (names []string, complete bool) {
	settings := artifact.BuildpacksSettings()
	return []string{settings.Builder, settings.RunImage}, false
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	settings := *job.Artifact.BuildpacksSettings()
	env, err := builder.ExpandList(settings.Env, job.Expander())
	if err != nil {
		return nil, fmt.Errorf("env: %w", err)
	}
	settings.Env = env
	return &packBuilder{job: job, settings: settings}, nil
}

func (p *packBuilder) Location() builder.Location {
	if p.job.Push {
		return builder.InRegistry
	}
	return builder.InEngine
}

// HashSources is never complete: buildpacks choose and download runtimes and dependencies anew in each build.
func (p *packBuilder) HashSources(_ context.Context, h *inputs.Hasher) (bool, error) {
	settings := p.settings
	listed := *cmp.Or(settings.Dependencies, &config.WatchedFiles{})
	if len(listed.Paths) == 0 {
		listed.Paths = []string{"."}
	}
	h.WatchGlobs(p.job.Dir, listed.Paths, listed.Ignore)
	h.Watch(watch.Path(p.descriptor()))
	for _, buildpack := range settings.Buildpacks {
		if _, err := os.Stat(buildpack); err == nil {
			h.Watch(watch.Path(buildpack))
		}
	}
	if !p.job.IsForTag() {
		return false, nil
	}
	h.Text("buildpacks", settings.Builder, settings.RunImage)
	h.Text(slices.Concat(settings.Buildpacks, settings.Env, settings.BuildArgs)...)
	return false, h.TreeContent(inputs.Tree{Root: p.job.Dir, Ignore: append([]string{".git"}, listed.Ignore...)}, ".")
}

func (p *packBuilder) Bases(context.Context) ([]builder.Base, error) { return nil, nil }

func (p *packBuilder) Build(ctx context.Context) (string, error) {
	if err := p.job.AnnounceBases(p.settings.Builder, p.settings.RunImage); err != nil {
		return "", err
	}
	p.job = p.job.ForOnePlatform("pack builds for one platform")
	job := p.job
	if p.publishes() && !job.Push {
		return "", errors.New("buildArgs has --publish, but the image is not to be pushed; remove it, or pass --push")
	}
	fresh := job.Name.Fresh()
	if err := (tool.Runner{Sink: job.Sink}).Run(ctx, p.command(fresh)...); err != nil {
		return "", err
	}

	take := job.TakeFromEngine
	if p.publishes() {
		take = job.TakeFromRegistry
	}
	identity, err := take(ctx, fresh)
	if err != nil {
		return "", fmt.Errorf("pack passed, but left no image %s: %w", fresh.Tagged(), err)
	}
	if p.publishes() {
		return identity, nil
	}
	if err := store.TagInEngine(ctx, identity, p.previous()); err != nil {
		return "", err
	}
	if job.Push {
		return job.Registry.PushFromEngine(ctx, identity, job.Name)
	}
	return identity, nil
}
