// Package cli has the commands, their flags and their exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/app/record"
	"github.com/verify/verify/internal/output/ci"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/safe"
)

// Main runs the command that the process was started with, and exits with its code.
func Main() {
	os.Exit(int(run(context.Background(), os.Args[0], os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

func run(ctx context.Context, program string, args []string, stdin io.Reader, stdout, stderr io.Writer) exit.Code {
	o := newOptions()
	root := newRootCommand(o, program)
	if target := os.Getenv(helm.RelayVariable); target != "" && len(args) == 0 {
		relay := func(*cobra.Command, []string) error { return helm.Relay(ctx, target, stdin, stdout) }
		root = &cobra.Command{SilenceErrors: true, SilenceUsage: true, RunE: relay}
	}
	root.SetIn(stdin)
	// Every message passes these. Only data and the console, whose events are masked earlier, bypass them.
	root.SetOut(o.masker.Writer(stdout))
	root.SetErr(o.masker.Writer(stderr))
	args, o.settings.Args = cutArgs(args)
	yieldShellToTest(root, program, withLogLevel(args))
	cmd, err := execute(ctx, root, withLogLevel(args))
	// A panic may have cut a recording short.
	unrecorded := !o.recording || safe.As(err) != nil
	if err != nil && unrecorded {
		refuseInFiles(cmd, args, o.masker.Error(err), o.recording)
	}
	if err != nil && err.Error() != "" {
		_, _ = fmt.Fprintln(stderr, console.Clean(o.masker.Text(describe(err))))
		if ci.Detect(os.Getenv) == ci.GitHub {
			_, _ = io.WriteString(stderr, ci.ProblemAnnotations(err, os.Getenv("GITHUB_WORKSPACE"), o.masker.Text))
		}
	}
	if err != nil {
		o.writeTermination(err)
	}
	return exit.Of(err)
}

// execute returns the command that was picked. A panic in it, or in a goroutine that it started, becomes its error.
func execute(ctx context.Context, root *cobra.Command, args []string) (cmd *cobra.Command, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx = safe.WithHandler(ctx, func(p *safe.Panic) { stop(p) })
	root.SetArgs(args)
	if p := safe.Catch(func() { cmd, err = root.ExecuteContextC(ctx) }); p != nil {
		picked, _, _ := root.Find(args) // it falls back to the root
		return picked, p
	}
	// A supervised run has reported the panic that stopped it.
	if p := safe.As(context.Cause(ctx)); p != nil && !isReported(err) {
		return cmd, p
	}
	return cmd, err
}

func isReported(err error) bool { return errors.Is(err, exit.Trouble) && err.Error() == "" }

// describe leaves FILE:LINE:COLUMN at the start of the line, where editors look for it.
func describe(err error) string {
	if p := safe.As(err); p != nil {
		return "verify: " + p.Details()
	}
	problem, isProblem := errors.AsType[*textfile.Problem](err)
	if isProblem && problem.Pos.File != nil && strings.HasPrefix(err.Error(), problem.Pos.String()) {
		return err.Error()
	}
	return "verify: " + err.Error()
}

// refuseInFiles keeps a mistyped flag from leaving an earlier run's reports, events or builds standing.
func refuseInFiles(cmd *cobra.Command, args []string, cause error, hasRecorded bool) {
	var (
		paths  record.Options
		builds string
	)
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags, flags.Usage = true, func() {}
	flags.SetOutput(io.Discard)
	for name, path := range map[string]*string{
		"report-dir": &paths.ReportDir, "junit": &paths.JUnit, "event-log-file": &paths.EventLog, "file-output": &builds,
	} {
		if cmd.Flags().Lookup(name) != nil {
			flags.StringVar(path, name, "", "")
		}
	}
	// cause is the error to show, so those that follow are dropped.
	_ = flags.Parse(args)
	_ = loadSkaffoldEnv()
	_ = setFromEnvironment(cmd.Name(), flags)
	if hasRecorded {
		paths.EventLog = "" // the events are this run's own
	}
	_ = record.ClearBuilds(builds)
	_ = record.Refuse(paths, cause)
}
