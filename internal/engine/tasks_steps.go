package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/stage/steps"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// portForwards are Skaffold's, as steps. Nothing but a host test could use them during a run.
func (p *Plan) portForwards() (forwards []config.Step) {
	if !p.settings.PortForward && !slices.ContainsFunc(p.units, func(u unit) bool { return u.command != nil }) {
		return nil
	}
	for _, module := range p.config.Modules {
		forwards = append(forwards, module.ForwardSteps()...)
	}
	return forwards
}

// stepImages is every image that is being built, since a step's templates may name any.
func (x *execution) stepImages() []string {
	images := make([]string, len(x.toBuild))
	for i, artifact := range x.toBuild {
		images[i] = artifact.Image
	}
	return images
}

func (x *execution) stepWork(written config.Step) work {
	return func(ctx context.Context, scope *runner.Scope) error {
		c := x.composer()
		step, err := written.Expand(c.vars)
		if err != nil {
			return err
		}
		if step.Action != "" {
			return x.runAction(ctx, c, step, scope)
		}
		taker := steps.Taker{Owner: x.owner(scope), Step: step, Vars: c.vars, Images: c.images, Track: x.track, Unbuilt: x.unbuilt(c.images)}
		value, err := taker.Take(ctx)
		if name := step.Yields(); err == nil && name != "" {
			x.mu.Lock()
			defer x.mu.Unlock()
			x.yielded[name] = value
		}
		return err
	}
}

// unbuilt returns a check that refuses the name of an artifact without a build, as in a teardown after a failed one.
func (x *execution) unbuilt(images map[string]string) func(names []string) error {
	return func(names []string) error {
		for _, name := range names {
			if x.artifact(name) != nil && images[name] == "" {
				return fmt.Errorf("%s has not been built", name)
			}
		}
		return nil
	}
}

// runAction runs the containers as a graph of their own, so that failFast stops only them.
func (x *execution) runAction(ctx context.Context, c *composer, step config.Step, scope *runner.Scope) error {
	action, err := selectAction(x.config, step.Action)
	if err != nil {
		return err
	}
	if step.Timeout > 0 {
		action.Timeout = step.Timeout
	}
	units, err := c.action(action)
	if err != nil {
		return err
	}
	tasks := make([]runner.Task, len(units))
	for i, u := range units {
		if err := x.unbuilt(c.images)(u.images()); err != nil {
			return err
		}
		tasks[i] = runner.Task{Name: u.name, Role: result.Test, Run: func(ctx context.Context, _ *runner.Scope) result.Verdict {
			return x.runUnit(ctx, u, scope, scope.Emit)
		}}
	}
	run, err := runner.Run(ctx, tasks, runner.Options{FailFast: failsFast(action)})
	for _, task := range run.Tasks {
		for _, kept := range task.Kept {
			scope.Defer(kept, func(context.Context) error { return runner.ErrKept })
		}
		for _, left := range task.Leftovers {
			scope.Defer(left.Resource, func(context.Context) error { return errors.New(left.Cause) })
		}
		if task.Outcome.Bad() && err == nil {
			err = &fault.Error{Diagnosis: task.Diagnosis, ExitCode: task.ExitCode, LastLines: task.LastLines}
		}
	}
	return cmp.Or(err, ctx.Err())
}

func failsFast(action config.Action) bool { return action.FailFast == nil || *action.FailFast }
