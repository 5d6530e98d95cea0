package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/tail"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/executor/host"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Output is where a run's products go.
type Output struct {
	Sink result.Sink
	// OutputsDir gives the folder for an attempt's outputs. If it is nil, none are copied.
	OutputsDir func(test string, try result.Try) (string, error)
	// KeepsLogs asks for the application's whole logs, as attachments.
	KeepsLogs bool
}

// execution is one run of a plan.
type execution struct {
	*Plan
	*state
	Output
	onCluster *cluster
	docker    *daemon.Engine
	labels    labeller
	tasks     []runner.Task
	// settled is when this round's last rollout had its new pods ready. mu guards it.
	settled time.Time
}

func (p *Plan) newExecution(s *state, output Output) *execution {
	output.Sink = p.Masker().Sink(output.Sink)
	return &execution{Plan: p, state: s, Output: output, labels: newLabeller(slices.Concat(p.units, p.stepUnits))}
}

// Run carries the plan out, and returns once everything is cleaned up, but for what a Session keeps.
func (p *Plan) Run(ctx context.Context, output Output) (result.Run, error) {
	x, isFirst, warnings := p.newExecution(newState(), output), true, p.Warnings
	if p.session != nil {
		x.state = p.session.state
		isFirst, warnings = p.session.begin(p)
	} else {
		defer x.stopTail()
	}
	places, err := x.open(ctx)
	defer x.close()
	if err != nil {
		return result.Run{}, err
	}
	if isFirst {
		x.Sink.Progressf("%s", strings.Join(append(places, "run "+p.settings.RunID), ", "))
	}
	for _, warning := range warnings {
		x.Sink.Warnf("%s", warning)
	}
	x.addTasks()
	run, err := x.runTasks(ctx)
	images, _ := x.soFar()
	p.made = p.builds(images)
	return p.Masker().Run(run), err
}

func (x *execution) runTasks(ctx context.Context) (result.Run, error) {
	suite := x.settings.Suite
	options := runner.Options{Parallel: suite.Parallel, FailFast: suite.FailFast, FailOnFlaky: suite.FailOnFlaky, Timeout: suite.Timeout}
	sink := func(event result.Event) {
		if event.Kind == result.TaskEnded {
			x.noteEnd(*event.Result)
		}
		x.Sink(event)
	}
	if options.Sink = sink; x.session == nil {
		return runner.Run(ctx, x.tasks, options)
	}
	round := x.session.narrow(x)
	options.Adopt, options.Sink = x.session.outlasts, func(event result.Event) { sink(event); round.note(event) }
	run, err := runner.Run(ctx, x.tasks, options)
	return round.withStanding(run), err
}

func (p *Plan) usesDocker() bool {
	return slices.ContainsFunc(slices.Concat(p.units, p.stepUnits), func(u unit) bool { return u.container != nil })
}

func (p *Plan) usesCluster() bool {
	return len(p.Jobs()) > 0 || p.deploying != 0 || p.settings.Ephemeral || len(p.settings.WaitFor) > 0 || len(p.portForwards()) > 0 ||
		slices.ContainsFunc(slices.Concat(p.setup, p.teardown), func(step config.Step) bool { return step.Kind() != "action" })
}

// open connects to what the plan uses, and describes that.
func (x *execution) open(ctx context.Context) (places []string, err error) {
	if x.usesCluster() {
		connection, err := x.Cluster()
		if err != nil {
			return nil, err
		}
		if x.objects.Connection == nil {
			if x.objects, err = objects.NewClient(connection, x.namespace, x.settings.Patience); err != nil {
				return nil, err
			}
			x.objects.Hurry = x.deploying != ToStay && x.deploying != Undeploying
		}
		if x.settings.Tail && x.tail == nil {
			x.tail = tail.Start(ctx, x.objects.For(x.Sink))
		}
		if x.onCluster, err = openCluster(connection, x.settings, x.Masker()); err != nil {
			return nil, err
		}
		places = append(places, fmt.Sprintf("context %s, namespace %s", connection.Context, x.namespace))
	}
	if x.usesDocker() {
		if x.docker, err = daemon.Open(daemon.Options{RunID: x.settings.RunID, Network: x.settings.DockerNetwork, Patience: x.settings.Patience}); err != nil {
			return nil, exit.With(exit.Trouble, err)
		}
		places = append(places, "Docker at "+x.docker.Host())
	}
	return places, nil
}

func (x *execution) close() {
	if x.onCluster != nil {
		x.onCluster.jobs.Close()
	}
	if x.docker != nil {
		x.docker.Close()
	}
}

// soFar is the images and the steps' values that exist by now.
func (x *execution) soFar() (images, yielded map[string]string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	images = maps.Clone(x.built)
	maps.Copy(images, x.images)
	return images, maps.Clone(x.yielded)
}

// composer composes with what exists by now. The plan has given the warnings.
func (x *execution) composer() *composer {
	images, yielded := x.soFar()
	c := &composer{Plan: x.Plan, images: images, vars: x.vars(images, yielded), warn: func(string, string) {}}
	for _, name := range slices.Sorted(maps.Keys(yielded)) {
		c.env = append(c.env, envfile.Var{Name: name, Value: yielded[name]})
	}
	c.env = append(c.env, x.settings.Env...)
	return c
}

func (x *execution) runUnit(ctx context.Context, u unit, scope *runner.Scope, sink result.Sink) result.Verdict {
	switch {
	case u.job != nil:
		return x.onCluster.run(ctx, u, x.eventTargets(ctx), x.labels.wrap(u, sink))
	case u.container != nil:
		return x.docker.Run(ctx, *u.container, scope, sink)
	}
	command := *u.command
	if x.onCluster != nil {
		command.Env = append([]string{namespaceVariable + "=" + x.namespace}, command.Env...)
	}
	return host.Run(ctx, command, sink)
}

// Builds is the JSON that Skaffold's -a reads, of the images that the run built or was given.
func (p *Plan) Builds() image.Builds {
	return image.Builds{Builds: slices.DeleteFunc(slices.Clone(p.made), func(built image.Built) bool { return built.Tag == "" })}
}
