package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// action is one of the custom actions. Each of its containers is a test.
type action struct {
	containers []*test
	failsFast  bool
}

func (a Action) addTo(_ context.Context, p *planner) {
	if read := p.readAction(a.Name, 0); read != nil {
		p.plan.Settings.Suite.FailFast = read.failsFast
		p.plan.tests = append(p.plan.tests, read.containers...)
	}
}

// readAction returns nil if it has found a mistake. timeout, unless 0, replaces the action's.
func (p *planner) readAction(name string, timeout config.Duration) *action {
	written, err := findAction(p.plan.Config, name)
	if err != nil {
		p.problems.Add(err)
		return nil
	}
	written.Timeout = cmp.Or(timeout, written.Timeout)
	read := &action{failsFast: written.FailFast == nil || *written.FailFast}
	// The containers share the action's templates, so that each is evaluated once.
	templates := &template.Set{}
	expanded, err := written.ExpandWith(templates.Planning(p.vars))
	if err != nil {
		p.problems.Add(err)
		return nil
	}
	for i := range written.Containers {
		read.containers = append(read.containers, p.readTest(&test{
			spec:      executor.Test{Test: containerOf(expanded, i), Action: &written, ContainerKey: fmt.Sprint("containers.", i)},
			written:   containerOf(written, i),
			templates: templates,
			expand: func(expand template.Expander) (config.Test, error) {
				expanded, err := written.ExpandWith(expand)
				if err != nil {
					return config.Test{}, err
				}
				return containerOf(expanded, i), nil
			},
		}))
	}
	return read
}

// longestTeardownAction bounds one that has no timeout of its own, since the run's does not reach the teardown.
const longestTeardownAction = config.Duration(10 * time.Minute)

// withBoundedActions gives a timeout to each step whose action would have none.
func withBoundedActions(pipeline *config.Pipeline, steps []config.Step) []config.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		action, err := findAction(pipeline, step.Action)
		if err == nil {
			steps[i].Timeout = cmp.Or(step.Timeout, action.Timeout, longestTeardownAction)
		}
	}
	return steps
}

// containerOf gives each container the action's timeout, since they all start at once.
func containerOf(action config.Action, index int) config.Test {
	container := action.Containers[index]
	return config.Test{
		Source: action.Source, Name: container.Value.Name, Timeout: action.Timeout, Container: &container, Placement: action.Placement,
	}
}

func findAction(pipeline *config.Pipeline, name string) (config.Action, error) {
	var known []string
	for _, action := range pipeline.Actions {
		if action.Name == name {
			return action, nil
		}
		known = append(known, action.Name)
	}
	return config.Action{}, fmt.Errorf("%s has no action %q%s", pipeline.File, name, suggest.Hint(name, known))
}

// run is for a step. The containers form a graph of their own, so that failFast stops only them.
func (a *action) run(ctx context.Context, task work.Task, now current) error {
	tasks := make([]runner.Task, len(a.containers))
	for i, container := range a.containers {
		if err := container.values.checkBuilt(now.images, container.requires.Images); err != nil {
			return err
		}
		tasks[i] = runner.Task{Name: container.spec.Name, Role: result.Test, Run: func(ctx context.Context, _ *runner.Scope) result.Verdict {
			return container.run(ctx, task)
		}}
	}
	run, err := runner.Run(ctx, tasks, runner.Options{FailFast: a.failsFast})
	for _, ended := range run.Tasks {
		// This is how a step passes on what its containers have left.
		for _, kept := range ended.Kept {
			task.Scope.Defer(kept, func(context.Context) error { return runner.ErrKept })
		}
		for _, left := range ended.Leftovers {
			task.Scope.Defer(left.Resource, func(context.Context) error { return errors.New(left.Cause) })
		}
		if ended.Outcome.Bad() && err == nil {
			err = &fault.Error{Diagnosis: ended.Diagnosis, ExitCode: ended.ExitCode, LastLines: ended.LastLines}
		}
	}
	return cmp.Or(err, ctx.Err())
}
