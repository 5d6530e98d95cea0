package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/record"
	"github.com/verify/verify/internal/cli/debuglog"
	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/result"
)

// planAndRun is the RunE of a command that does nothing but run the config.
func (o *options) planAndRun(request func(args []string) plan.Request) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return o.run(cmd, func() (*plan.Plan, error) { return o.newPlan(cmd, request(args)) })
	}
}

// run takes charge of the reports before it calls makePlan, so that a mistake in the config is reported in them too.
func (o *options) run(cmd *cobra.Command, makePlan func() (*plan.Plan, error)) error {
	o.recording = true
	recording, err := record.Start(o.record)
	if err != nil {
		return err
	}
	planned, err := makePlan()
	if err != nil {
		return recording.Refuse(err)
	}
	supervisor := o.newSupervisor(cmd)
	if err := debuglog.Route(o.masker.Writer(supervisor.Console), o.logLevel); err != nil {
		return recording.Refuse(err)
	}
	o.expectFailures(cmd, supervisor.Console)
	defer o.user.Leave()
	o.session = engine.NewSession(o.env, engine.NoWatcher{})
	wasAttached := make(chan struct{})
	err = supervisor.Run(func(ctx context.Context, sink result.Sink) (result.Run, error) {
		defer o.env.Close()
		defer o.session.Detach(ctx)
		run, err := recording.Run(ctx, planned, o.session.Run, sink)
		if err == nil {
			o.ended = &run
		}
		if err == nil && ctx.Err() == nil && run.Outcome() == result.Passed && o.session.IsAttached() {
			close(wasAttached)
			sink.Progressf("deployed; Ctrl-C ends this command, and the application stays until `verify delete`")
			<-ctx.Done()
		}
		return run, err
	})
	select {
	case <-wasAttached:
		// A signal is how this is meant to end, and the deployment had succeeded before it came.
		if exit.Of(err) > exit.Signal(0) {
			return nil
		}
	default:
	}
	if err != nil {
		recording.Retract(err)
	}
	return err
}

func (o *options) newSupervisor(cmd *cobra.Command) *supervise.Supervisor {
	printing := console.Options{JSON: o.output == "json", Logs: o.logs, Getenv: os.Getenv}
	supervisor := supervise.New(cmd.Context(), mask.Bypass(cmd.OutOrStdout()), mask.Bypass(cmd.ErrOrStderr()), printing)
	supervisor.Masker = o.masker
	return supervisor
}
