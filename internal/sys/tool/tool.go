// Package tool runs the programs that building and deploying lean on.
package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// longestUnstoppable bounds a program that no signal would end, such as a helm that tidies up after a stopped deployment.
const longestUnstoppable = 5 * time.Minute

// Runner runs programs in one folder and environment.
type Runner struct {
	Dir string
	// Env is added to the caller's environment.
	Env []string
	// IsUsers is as in process.Command.
	IsUsers bool
	// Sink, if set, gets the output of Run as progress.
	Sink  result.Sink
	Stdin io.Reader
}

// Shell is the arguments that run a command line.
func Shell(command string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd.exe", "/C", command}
	}
	return []string{"sh", "-c", command}
}

// Run shows the program's output. A failure carries the end of it.
func (r Runner) Run(ctx context.Context, args ...string) error { return r.run(ctx, args, nil) }

// RunTo is Run for a program whose stdout is data.
func (r Runner) RunTo(ctx context.Context, stdout io.Writer, args ...string) error {
	return r.run(ctx, args, stdout)
}

// Output returns the program's stdout, trimmed, and shows nothing.
func (r Runner) Output(ctx context.Context, args ...string) (string, error) {
	var stdout bytes.Buffer
	r.Sink = nil
	err := r.run(ctx, args, &stdout)
	return strings.TrimSpace(stdout.String()), err
}

// List runs a shell command that prints a JSON list of paths.
func (r Runner) List(ctx context.Context, command string) ([]string, error) {
	out, err := r.Output(ctx, Shell(command)...)
	if err != nil {
		return nil, err
	}
	var paths []string
	if err := json.Unmarshal([]byte(out), &paths); err != nil {
		return nil, fmt.Errorf("`%s` printed no JSON list of paths: %w", lines.Shorten(command, 80), err)
	}
	return paths, nil
}

func (r Runner) run(ctx context.Context, args []string, stdout io.Writer) error {
	if ctx.Done() == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, longestUnstoppable, fmt.Errorf("it took more than %s", longestUnstoppable))
		defer cancel()
	}
	output := lines.New(func(text string, _ bool) {
		if r.Sink != nil && strings.TrimSpace(text) != "" {
			r.Sink.Progressf("| %s", text)
		}
	})
	command := process.Command{Args: args, Dir: r.Dir, Env: r.Env, IsUsers: r.IsUsers, Output: output, Stdout: stdout, Stdin: r.Stdin}
	ended, err := command.Run(ctx)
	output.Flush()
	name := strings.Join(args[:min(len(args), 2)], " ")
	if len(args) == 3 && slices.Equal(args, Shell(args[2])) {
		name = args[2]
	}
	name = lines.Shorten(name, 80)
	switch {
	case err != nil:
		return fmt.Errorf("cannot run %s: %w", args[0], err)
	case ended.Stopped:
		return fmt.Errorf("`%s` was stopped: %w", name, context.Cause(ctx))
	case ended.Code != 0:
		return &fault.Error{Err: fmt.Errorf("`%s` exited with code %d", name, ended.Code), ExitCode: &ended.Code, LastLines: output.Tail()}
	}
	return nil
}

// Hooks runs those of the hooks that are for this system, in order. resolve gives a hook's folder.
func (r Runner) Hooks(ctx context.Context, hooks []config.HostHook, resolve func(dir string) string) error {
	for _, hook := range hooks {
		if !IsForThisSystem(hook) {
			continue
		}
		r.Dir, r.IsUsers = resolve(hook.Dir), true
		if err := r.Run(ctx, hook.Command...); err != nil {
			return fmt.Errorf("a hook failed: %w", err)
		}
	}
	return nil
}

// IsForThisSystem reports whether the hook has a command to run here.
func IsForThisSystem(hook config.HostHook) bool {
	return len(hook.Command) > 0 && (len(hook.OS) == 0 || slices.Contains(hook.OS, runtime.GOOS))
}
