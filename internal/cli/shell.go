package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/shells"
	"github.com/verify/verify/internal/cli/debuglog"
	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/result"
)

const shellCommand = "shell"

func newShellCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   shellCommand + " TEST",
		Short: "Open a shell in a pod or container like a test's",
		Long: `Starts the test's pod or Docker container with a shell in place of the test, removes it
afterwards, and exits with the shell's code. If stdin is no terminal, it is run as a
script. As a plain verify does, it builds the test's image and runs the setup steps,
and deploys nothing. With no TEST, it runs the test that is named shell.`,
		Example: `  verify shell api                                   open a shell
  echo 'wget -qO- http://shop' | verify shell api    run a script`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: o.complete(testNames),
		RunE:              func(cmd *cobra.Command, args []string) error { return o.runShell(cmd, args[0]) },
	}
	flags := cmd.Flags()
	o.addPlanFlags(flags)
	o.addBuildFlags(flags)
	o.addPatienceFlag(flags)
	o.addDockerNetworkFlag(flags)
	flags.Lookup("keep").Hidden = true
	return cmd
}

func (o *options) runShell(cmd *cobra.Command, test string) error {
	if o.config.File == "-" || o.builds == "-" {
		return errors.New("the shell reads stdin, so -f and -a cannot")
	}
	if o.typed["keep"] {
		return errors.New("--keep is for tests; a shell's container always goes when the shell ends")
	}
	o.recording = true
	planned, err := o.newPlan(cmd, plan.Request{Builds: plan.BuildUsed, Steps: true, Tests: plan.Shell{Test: test, User: o.user}})
	if err != nil {
		return err
	}

	// Stdout is the shell's alone.
	stderr := mask.Bypass(cmd.ErrOrStderr())
	supervisor := supervise.New(cmd.Context(), stderr, stderr, console.Options{Logs: console.FailedLogs, Getenv: os.Getenv})
	supervisor.Masker, supervisor.HidesPass = o.masker, true
	if err := debuglog.Route(o.masker.Writer(supervisor.Console), o.logLevel); err != nil {
		return err
	}
	where := o.userOptions(cmd, supervisor.Console)
	where.Input = tty.NewInput(cmd.InOrStdin())
	o.user.Arrive(where)
	defer o.user.Leave()

	err = supervisor.Run(func(ctx context.Context, sink result.Sink) (result.Run, error) {
		defer o.env.Close()
		return engine.NewSession(o.env, engine.NoWatcher{}).Run(ctx, planned, work.Output{Sink: shells.WithoutPass(sink)})
	})
	if code := o.user.LastCode(); err == nil && code != 0 {
		return exit.Code(code)
	}
	return err
}

// yieldShellToTest makes `verify shell`, with no other name, mean the test of that name.
func yieldShellToTest(root *cobra.Command, program string, args []string) {
	if !slices.Contains(args, shellCommand) {
		return
	}
	picked, _, _ := root.Find(args) // it falls back to the root
	if picked.Name() != shellCommand {
		return
	}
	// Only parsing tells a name from a flag's value, and that must not touch the real options.
	trial := newRootCommand(newOptions(), program)
	if trial.ParseFlags(args) != nil || trial.Flags().NArg() != 1 {
		return
	}
	root.RemoveCommand(picked)
	runTests := root.RunE
	root.RunE = func(cmd *cobra.Command, names []string) error {
		err := runTests(cmd, names)
		if exit.Of(err) == exit.BadInput {
			return fmt.Errorf("%w\nTo open a shell, name its test: `verify shell TEST`", err)
		}
		return err
	}
}
