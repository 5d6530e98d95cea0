// Package jib builds an image with Jib's plugin for Maven or Gradle.
package jib

import (
	"context"
	"fmt"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
)

// Kind describes the builder.
var Kind = builder.Kind{
	Key:       "jib",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Jib != nil },
	Check:     check,
	Templates: func(config.Artifact) []builder.Template { return nil },
	New:       newBuilder,
	BaseNames: baseNames,
	FindTool:  findTool,
	Outputs:   outputs,
}

type jibBuilder struct {
	job     builder.Job
	project project
}

func check(artifact config.Artifact) error {
	switch written := artifact.JibSettings().Type; written {
	case "", config.JibMaven, config.JibGradle:
		return nil
	default:
		return fmt.Errorf("the type must be maven or gradle, not %q", written)
	}
}

// baseNames is never complete, since the project's own files may name a base.
func baseNames(artifact config.Artifact, _ string) (names []string, complete bool) {
	settings := artifact.JibSettings()
	return append(settings.Args, settings.FromImage), false
}

func findTool(artifact config.Artifact, dir string) error {
	found, err := findProject(*artifact.JibSettings(), dir)
	if err != nil {
		return err
	}
	return found.checkProgram()
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	found, err := findProject(*job.Artifact.JibSettings(), job.Dir)
	return &jibBuilder{job: job, project: found}, err
}

func (j *jibBuilder) Location() builder.Location {
	if j.job.Push {
		return builder.InRegistry
	}
	return builder.InEngine
}

func (j *jibBuilder) Bases(context.Context) ([]builder.Base, error) { return nil, nil }

func (j *jibBuilder) runner() tool.Runner { return tool.Runner{Dir: j.job.Dir, Sink: j.job.Sink} }

func (j *jibBuilder) Build(ctx context.Context) (string, error) {
	if err := j.job.AnnounceBases(j.project.FromImage); err != nil {
		return "", err
	}
	fresh := j.job.Name.Fresh()
	if err := j.runner().Run(ctx, j.project.buildCommand(j.job, fresh.Tagged())...); err != nil {
		return "", err
	}
	take := j.job.TakeFromEngine
	if j.job.Push {
		take = j.job.TakeFromRegistry
	}
	identity, err := take(ctx, fresh)
	if err != nil {
		const message = "%s passed, but left no image %s (is Jib skipped, or is `project` wrong?): %w"
		return "", fmt.Errorf(message, j.project.Type, fresh.Tagged(), err)
	}
	return identity, nil
}
