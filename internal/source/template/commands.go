package template

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

const (
	// slowCommand is how long a command may run before the user is told of it.
	slowCommand = 2 * time.Second
	// longestCommand ends one that hangs in a run without a timeout.
	longestCommand = 5 * time.Minute
	mostOutput     = 16 << 20
)

// Commands is a template's function cmd: it runs a program, and gives what that has printed.
// Where it is nil, only the limits of time and size end the program.
type Commands func(name string, args ...string) (string, error)

type progressKey struct{}

// WithProgress has the Commands under ctx tell sink when one is slow.
func WithProgress(ctx context.Context, sink result.Sink) context.Context {
	return context.WithValue(ctx, progressKey{}, sink)
}

// CommandsUnder are stopped, with their children, when ctx ends.
func CommandsUnder(ctx context.Context) Commands {
	return func(name string, args ...string) (string, error) { return output(ctx, append([]string{name}, args...)) }
}

func output(ctx context.Context, args []string) (string, error) {
	program := args[0]
	if ctx.Err() != nil {
		return "", fmt.Errorf("%s was not started: %w", program, context.Cause(ctx))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, longestCommand, fmt.Errorf("it took more than %s", longestCommand))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if sink, isSet := ctx.Value(progressKey{}).(result.Sink); isSet {
		announce := func() {
			sink.Progressf("waiting for `%s`, which a template runs", lines.Shorten(strings.Join(args, " "), 80))
		}
		timer := time.AfterFunc(slowCommand, safe.Func(ctx, announce))
		defer timer.Stop()
	}

	stdout := &cappedBuffer{overflow: stop}
	stderr := lines.New(func(string, bool) {})
	ended, err := process.Command{Args: args, IsUsers: true, Stdout: stdout, Output: stderr}.Run(ctx)
	stderr.Flush()
	switch {
	case err != nil:
		return "", err
	case ended.Stopped || stdout.isFull:
		return "", fmt.Errorf("%s was stopped: %w", program, context.Cause(ctx))
	case ended.Code != 0:
		return "", fmt.Errorf("exit status %d: %s", ended.Code, strings.TrimSpace(strings.Join(stderr.Tail(), "\n")))
	}
	return strings.TrimSpace(stdout.held.String()), nil
}

// cappedBuffer calls overflow rather than hold more than mostOutput.
type cappedBuffer struct {
	held     bytes.Buffer
	isFull   bool
	overflow func(error)
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	if b.held.Len()+len(data) <= mostOutput {
		return b.held.Write(data)
	}
	b.isFull = true
	b.overflow(fmt.Errorf("it printed more than %d MiB", mostOutput>>20))
	return len(data), nil
}
