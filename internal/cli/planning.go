package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// planning reads what a command needs, and makes its plan.
type planning func(context.Context) (*plan.Plan, error)

// newPlan plans a request for the config that the flags name.
func (o *options) newPlan(cmd *cobra.Command, request plan.Request) (*plan.Plan, error) {
	return o.planInterruptibly(cmd, func(ctx context.Context) (*plan.Plan, error) { return o.loadAndPlan(ctx, cmd, request) })
}

// planFor plans a request for a config that is at hand.
func (o *options) planFor(cmd *cobra.Command, loaded *config.Pipeline, request plan.Request) (*plan.Plan, error) {
	return o.planInterruptibly(cmd, func(ctx context.Context) (*plan.Plan, error) { return o.makePlan(ctx, cmd, loaded, request) })
}

// planInterruptibly is for planning that comes before any supervisor.
func (o *options) planInterruptibly(cmd *cobra.Command, makePlan planning) (*plan.Plan, error) {
	var planned *plan.Plan
	err := supervise.Interruptibly(cmd.Context(), func(ctx context.Context) (err error) {
		planned, err = o.planInTime(ctx, o.noteSink(cmd), makePlan)
		return err
	})
	if err != nil {
		return nil, err
	}
	return planned, nil
}

// planInTime starts the clock of --timeout. sink is told of what is slow.
func (o *options) planInTime(ctx context.Context, sink result.Sink, makePlan planning) (*plan.Plan, error) {
	suite := &o.settings.Suite
	suite.Began = time.Now()
	if suite.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, suite.Timeout, fmt.Errorf("the run timed out after %s", suite.Timeout))
		defer cancel()
	}
	planned, err := makePlan(template.WithProgress(ctx, sink))
	// The config may be right.
	if err != nil && ctx.Err() != nil {
		return nil, exit.With(exit.Trouble, err)
	}
	return planned, err
}

func (o *options) loadAndPlan(ctx context.Context, cmd *cobra.Command, request plan.Request) (*plan.Plan, error) {
	loaded, err := o.loadConfigUnder(ctx, cmd)
	if err != nil {
		return nil, err
	}
	return o.makePlan(ctx, cmd, loaded, request)
}

func (o *options) makePlan(ctx context.Context, cmd *cobra.Command, loaded *config.Pipeline, request plan.Request) (*plan.Plan, error) {
	settings, err := o.runSettings(ctx, cmd, loaded)
	if err != nil {
		return nil, err
	}
	if err := o.openEnv(); err != nil {
		return nil, err
	}
	target, err := o.env.Target(ctx, loaded)
	if err != nil {
		return nil, err
	}
	return plan.New(ctx, loaded, target, settings, request)
}

// target is for a command that makes no plan. The config's namespace may be a template that runs a command.
func (o *options) target(cmd *cobra.Command, loaded *config.Pipeline) (plan.Target, error) {
	if err := o.openEnv(); err != nil {
		return plan.Target{}, err
	}
	var target plan.Target
	err := supervise.Interruptibly(cmd.Context(), func(ctx context.Context) (err error) {
		target, err = o.env.Target(template.WithProgress(ctx, o.noteSink(cmd)), loaded)
		return err
	})
	if err != nil {
		return plan.Target{}, err
	}
	return target, nil
}

// noteSink prints progress and warnings where there is no console.
func (o *options) noteSink(cmd *cobra.Command) result.Sink {
	return func(event result.Event) {
		if event.Kind == result.Warning {
			o.printWarnings(cmd, []string{event.Text})
		} else {
			o.printNote(cmd, event.Text)
		}
	}
}
