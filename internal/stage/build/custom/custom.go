// Package custom builds an image with the user's own command.
package custom

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/docker"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
)

// Kind describes the builder.
var Kind = builder.Kind{
	Key:       "custom",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Custom != nil },
	Check:     check,
	Templates: templates,
	New:       newBuilder,
}

type customBuilder struct {
	job      builder.Job
	settings config.CustomBuild
	// command has been expanded with the job's own tag.
	command string
	// dockerfile is nil unless the dependencies are those of one.
	dockerfile *docker.Sources
}

func check(artifact config.Artifact) error {
	if artifact.Custom.BuildCommand == "" {
		return errors.New("a custom build needs a buildCommand")
	}
	return nil
}

func templates(artifact config.Artifact) []builder.Template {
	return []builder.Template{{Key: "buildCommand", Text: artifact.Custom.BuildCommand}}
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	settings := *job.Artifact.Custom
	expand := job.Expander()
	command, err := expand(settings.BuildCommand)
	if err != nil {
		return nil, err
	}
	custom := &customBuilder{job: job, settings: settings, command: command}
	if dependencies := settings.Dependencies; dependencies != nil && dependencies.Dockerfile != nil {
		custom.dockerfile = docker.SourcesOfCommand(job, dependencies.Dockerfile.Path)
	}
	return custom, nil
}

func (c *customBuilder) Location() builder.Location {
	if c.job.Push {
		return builder.InRegistry
	}
	return builder.InEngine
}

// Build has the command make a tag that is new. Under the real tag, an older image
// would be taken for the result of a command that made none.
func (c *customBuilder) Build(ctx context.Context) (string, error) {
	fresh := c.job.Name.Fresh()
	if err := c.runCommand(ctx, fresh); err != nil {
		return "", err
	}
	if c.job.Push {
		return c.tagInRegistry(ctx, fresh)
	}
	return c.tagInEngine(ctx, fresh)
}

func (c *customBuilder) runCommand(ctx context.Context, fresh store.Name) error {
	job := c.job
	job.Name = fresh
	// The command keeps its value unless it reads the tag.
	expand := job.Expander()
	command, err := expand(c.settings.BuildCommand)
	if err != nil {
		return err
	}
	env := []string{
		"IMAGE=" + fresh.Tagged(),
		"IMAGE_REPO=" + fresh.Repository,
		"IMAGE_TAG=" + fresh.Tag,
		fmt.Sprint("PUSH_IMAGE=", job.Push),
		"BUILD_CONTEXT=" + job.Dir,
		"PLATFORMS=" + strings.Join(job.Platforms, ","),
	}
	for alias, reference := range job.Required {
		env = append(env, alias+"="+reference)
	}
	runner := tool.Runner{Dir: job.Dir, Env: append(env, job.Env...), IsUsers: true, Sink: job.Sink}
	return runner.Run(ctx, tool.Shell(command)...)
}

func (c *customBuilder) tagInRegistry(ctx context.Context, fresh store.Name) (digest string, err error) {
	digest, err = c.job.Registry.Digest(ctx, fresh.Tagged())
	if err != nil {
		return "", fmt.Errorf("the build command did not push $IMAGE, though $PUSH_IMAGE was true: %w", err)
	}
	return digest, c.job.Registry.Tag(ctx, digest, c.job.Name)
}

func (c *customBuilder) tagInEngine(ctx context.Context, fresh store.Name) (id string, err error) {
	id, err = store.IDInEngine(ctx, fresh.Tagged())
	if err != nil {
		return "", fmt.Errorf("the build command left no image $IMAGE in the Docker engine: %w", err)
	}
	if err := store.TagInEngine(ctx, id, c.job.Name); err != nil {
		return "", err
	}
	return id, store.UntagInEngine(ctx, fresh)
}
