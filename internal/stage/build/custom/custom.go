// Package custom builds an image with the user's own command.
package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
	BaseNames: baseNames,
}

type customBuilder struct {
	job      builder.Job
	settings config.CustomBuild
	// command has been expanded with the job's own tag.
	command string
	// dockerfile is nil unless the dependencies are those of one.
	dockerfile *docker.Sources
	// args are that Dockerfile's.
	args map[string]string
}

func check(artifact config.Artifact) error {
	if artifact.Custom.BuildCommand == "" {
		return errors.New("a custom build needs a buildCommand")
	}
	return nil
}

func templates(artifact config.Artifact) []builder.Template {
	all := []builder.Template{{Key: "buildCommand", Text: artifact.Custom.BuildCommand}}
	if dockerfile := dockerfileOf(*artifact.Custom); dockerfile != nil {
		all = append(all, docker.ArgTemplates("dependencies.dockerfile.buildArgs", dockerfile.BuildArgs)...)
	}
	return all
}

// dockerfileOf is nil unless the dependencies are those of one.
func dockerfileOf(settings config.CustomBuild) *config.DockerfileDependency {
	return cmp.Or(settings.Dependencies, &config.CustomDependencies{}).DockerfileSettings()
}

// baseNames takes the context's Dockerfile for the command's, unless the dependencies name another.
func baseNames(artifact config.Artifact, dir string) (names []string, complete bool) {
	dockerfile := cmp.Or(dockerfileOf(*artifact.Custom), &config.DockerfileDependency{})
	names, _ = docker.BaseNames(artifact, dir, dockerfile.Path, dockerfile.BuildArgs)
	return names, false
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	settings := *job.Artifact.Custom
	expand := job.Expander()
	command, err := expand(settings.BuildCommand)
	if err != nil {
		return nil, err
	}
	custom := &customBuilder{job: job, settings: settings, command: command}
	if dockerfile := dockerfileOf(settings); dockerfile != nil {
		args, err := docker.ExpandArgs(dockerfile.BuildArgs, expand, job.RunVars)
		if err != nil {
			return nil, fmt.Errorf("dependencies.dockerfile.buildArgs: %w", err)
		}
		custom.args = args
		custom.dockerfile = docker.SourcesOfCommand(job, dockerfile.Path, args)
	}
	return custom, nil
}

func (c *customBuilder) Location() builder.Location {
	if c.job.Push {
		return builder.InRegistry
	}
	return builder.InEngine
}

func (c *customBuilder) Build(ctx context.Context) (string, error) {
	fresh := c.job.Name.Fresh()
	dockerfile := cmp.Or(dockerfileOf(c.settings), &config.DockerfileDependency{})
	err := docker.GuardCommand(ctx, c.job, dockerfile.Path, c.args, func() error { return c.runCommand(ctx, fresh) })
	if err != nil {
		return "", err
	}
	if c.job.Push {
		digest, err := c.job.TakeFromRegistry(ctx, fresh)
		if err != nil {
			return "", fmt.Errorf("the build command did not push $IMAGE, though $PUSH_IMAGE was true: %w", err)
		}
		return digest, nil
	}
	id, err := c.job.TakeFromEngine(ctx, fresh)
	if err != nil {
		return "", fmt.Errorf("the build command left no image $IMAGE in the Docker engine: %w", err)
	}
	return id, nil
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
	runner := tool.Runner{Dir: job.Dir, Env: slices.Concat(env, settingsEnv(job), job.Env), IsUsers: true, Sink: job.Sink}
	return runner.Run(ctx, tool.Shell(command)...)
}

// settingsEnv has the command's variables that come from the run's settings, rather than from the image.
func settingsEnv(job builder.Job) []string {
	env := []string{fmt.Sprint("SKIP_TEST=", job.SkipTests)}
	cluster := job.Cluster
	if cluster == nil {
		return env
	}
	env = append(env,
		"KUBE_CONTEXT="+job.KubeContext,
		"NAMESPACE="+cmp.Or(cluster.Namespace, job.Namespace, "default"),
		"PULL_SECRET_NAME="+cluster.PullSecretName,
		"TIMEOUT="+cmp.Or(cluster.Timeout, "20m"),
	)
	if cluster.DockerConfig != nil {
		env = append(env, "DOCKER_CONFIG_SECRET_NAME="+cmp.Or(cluster.DockerConfig.SecretName, "docker-cfg"))
	}
	return env
}
