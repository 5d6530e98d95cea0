package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/dev"
	"github.com/verify/verify/internal/cli/debuglog"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

func newDevCommand(o *options) *cobra.Command {
	var poll bool
	cmd := &cobra.Command{
		Use:   "dev [TEST...]",
		Short: "Run the pipeline, and again on every change",
		Long: `Runs the pipeline, keeps the application and its port-forwards up, and redoes what
each saved change reaches. Enter reruns all tests, and f the failed ones. r rebuilds
and redeploys everything, / picks tests by name, s opens a shell for the test that
failed last, and ? lists the keys. q quits, which runs the teardown steps and removes
what the loop created. With no tests in the config, it builds, deploys, forwards ports
and prints the application's output.`,
		Example: `  verify dev                 rerun the tests on every save
  verify dev api --tail      rerun one test, and show the application's logs
  verify dev --sync=false    build a new image for every change`,
		ValidArgsFunction: o.complete(testNames),
		RunE: func(cmd *cobra.Command, names []string) error {
			if o.config.File == "-" || o.builds == "-" {
				return errors.New("dev reads its files again and again, so they cannot come from stdin")
			}
			if err := o.openEnv(); err != nil {
				return err
			}
			o.recording = true
			supervisor := o.newSupervisor(cmd)
			if err := debuglog.Route(o.masker.Writer(supervisor.Console), o.logLevel); err != nil {
				return err
			}
			keyboard := dev.OpenKeyboard(cmd.Context(), cmd.InOrStdin())
			defer keyboard.Close()
			o.joinLoop(cmd, supervisor.Console, keyboard)
			defer o.user.Leave()
			loop := dev.Options{
				Poll: poll, Keyboard: keyboard, Record: o.record, Console: supervisor.Console, User: o.user,
				Outputs: filesAmong(cmd.OutOrStdout(), cmd.ErrOrStderr()),
				Files:   slices.DeleteFunc(append([]string{o.builds}, o.envFiles...), func(file string) bool { return file == "" }),
				Env:     o.env,
				Plan: func(ctx context.Context) (*plan.Plan, error) {
					return o.planRound(ctx, cmd, names, o.masker.Sink(supervisor.Console.Event))
				},
			}
			return supervisor.Run(func(ctx context.Context, _ result.Sink) (result.Run, error) {
				defer o.env.Close()
				return dev.Run(ctx, loop)
			})
		},
	}
	o.addTestFlags(cmd.Flags())
	o.manifests.addTo(cmd.Flags())
	cmd.Flags().BoolVar(&o.sync, "sync", true, "copy changed files into the running pods, where a new image would give the same result")
	cmd.Flags().BoolVar(&poll, "poll", false, "poll for changed files, as a network mount may need")
	return cmd
}

func (o *options) planRound(ctx context.Context, cmd *cobra.Command, names []string, sink result.Sink) (*plan.Plan, error) {
	request := wholePipeline(names)
	request.AllowsNoTests = true
	planned, err := o.planInTime(ctx, sink, func(ctx context.Context) (*plan.Plan, error) { return o.loadAndPlan(ctx, cmd, request) })
	// Required repositories are fetched for the first round only.
	if o.config.Sync == config.SyncAlways {
		o.config.Sync = config.SyncMissing
	}
	return planned, err
}

func filesAmong(writers ...io.Writer) (files []fs.FileInfo) {
	for _, writer := range writers {
		if file, ok := mask.Bypass(writer).(*os.File); ok {
			if info, err := file.Stat(); err == nil {
				files = append(files, info)
			}
		}
	}
	return files
}
