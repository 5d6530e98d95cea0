package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/record"
	"github.com/verify/verify/internal/cli/debuglog"
	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/pkg/result"
)

func (o *options) planAndRun(fill func(plan *engine.Plan, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return o.run(cmd, func() (*engine.Plan, error) {
			plan, err := o.newPlan(cmd)
			if err != nil {
				return nil, err
			}
			return plan, fill(plan, args)
		})
	}
}

func (o *options) run(cmd *cobra.Command, makePlan func() (*engine.Plan, error)) error {
	o.recording = true
	recording, err := record.Start(o.record)
	if err != nil {
		return err
	}
	plan, err := makePlan()
	if err != nil {
		return recording.Refuse(err)
	}
	supervisor := o.newSupervisor(cmd)
	if err := debuglog.Route(plan.Masker().Writer(supervisor.Console), o.logLevel); err != nil {
		return recording.Refuse(err)
	}
	return supervisor.Run(func(ctx context.Context, sink result.Sink) (result.Run, error) { return recording.Run(ctx, plan, sink) })
}

func (o *options) newSupervisor(cmd *cobra.Command) *supervise.Supervisor {
	return supervise.New(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr(), console.Options{JSON: o.output == "json", Logs: o.logs, Getenv: os.Getenv})
}
