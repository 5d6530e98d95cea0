package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/exit"
	"github.com/verify/verify/internal/host"
	"github.com/verify/verify/internal/local"
	"github.com/verify/verify/internal/textfile"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Run carries the plan out, and returns once everything is cleaned up.
func (p *Plan) Run(ctx context.Context, sink result.Sink) (result.Run, error) {
	if err := p.checkImages(); err != nil {
		return result.Run{}, err
	}
	x := executor{labels: newLabeller(p.units)}
	var places []string
	if len(p.Jobs()) > 0 {
		connection, err := p.Cluster()
		if err != nil {
			return result.Run{}, err
		}
		if x.cluster, err = openCluster(connection, p.settings); err != nil {
			return result.Run{}, err
		}
		defer x.cluster.jobs.Close()
		places = append(places, fmt.Sprintf("context %s, namespace %s", connection.Context, p.namespace))
	}
	if slices.ContainsFunc(p.units, func(u unit) bool { return u.container != nil }) {
		var err error
		if x.docker, err = local.Open(local.Options{RunID: p.settings.RunID, Network: p.settings.DockerNetwork, Patience: p.settings.Patience}); err != nil {
			return result.Run{}, exit.With(exit.Trouble, err)
		}
		defer x.docker.Close()
		places = append(places, "Docker at "+x.docker.Host())
	}
	sink.Progressf("%s", strings.Join(append(places, "run "+p.settings.RunID), ", "))
	for _, warning := range p.Warnings {
		sink.Warnf("%s", warning)
	}
	tasks := make([]runner.Task, len(p.units))
	for i, u := range p.units {
		tasks[i] = runner.Task{Name: u.name, Role: result.Test, Needs: u.needs, Run: func(ctx context.Context, scope *runner.Scope) result.Verdict {
			return x.run(ctx, u, scope)
		}}
	}
	return runner.Run(ctx, tasks, runner.Options{Sink: sink, FailFast: p.failFast})
}

// checkImages keeps a test from running whatever image happens to have its artifact's name.
func (p *Plan) checkImages() error {
	var problems textfile.Problems
	for _, u := range p.units {
		for _, name := range u.images() {
			isArtifact := func(m config.Module) bool {
				return slices.ContainsFunc(m.Build.Artifacts, func(a config.Artifact) bool { return a.Image == name })
			}
			if p.images[name] == "" && slices.ContainsFunc(p.config.Modules, isArtifact) {
				problems.Add(u.source.Errorf("container.image", "%s: %s is one of the config's artifacts; say which build to use with -a or --images", u.name, name))
			}
		}
	}
	return problems.Err()
}

// executor runs units, each in its place.
type executor struct {
	cluster *cluster
	docker  *local.Engine
	labels  labeller
}

func (x executor) run(ctx context.Context, u unit, scope *runner.Scope) result.Verdict {
	switch {
	case u.job != nil:
		return x.cluster.run(ctx, u, x.labels.wrap(u, scope.Emit))
	case u.container != nil:
		return x.docker.Run(ctx, *u.container, scope, scope.Emit)
	}
	return host.Run(ctx, *u.command, scope.Emit)
}
