package host

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"time"

	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// command is a program to judge.
type command struct {
	// Label is the source of its lines.
	Label string
	Args  []string
	Dir   string
	// Env is added to the caller's environment.
	Env []string
	// Timeout of zero means none.
	Timeout time.Duration
}

// run returns the verdict once the command's whole process group has ended.
func run(ctx context.Context, spec command, sink result.Sink) (verdict result.Verdict) {
	limited, stop := context.WithCancel(ctx)
	defer stop()
	stopClock := func() bool { return false }
	defer func() { stopClock() }()
	output := lines.ToSink(spec.Label, sink)
	var group *result.Resource
	started := func(pid int) {
		// The wait for a turn to start, among thousands of tests, is not the test's time.
		if spec.Timeout > 0 {
			stopClock = time.AfterFunc(spec.Timeout, stop).Stop
		}
		group = &result.Resource{Kind: "process group", Name: strconv.Itoa(pid), Remove: process.KillCommand(pid)}
		sink(result.Event{Kind: result.Creating, Resource: group})
		sink.Enter(result.Running)
	}
	child := process.Command{Args: spec.Args, Dir: spec.Dir, Env: spec.Env, IsUsers: true, Output: output, Started: started}
	ended, err := child.Run(limited)
	if err != nil {
		// Worded as a container runtime would, so that the same rules apply.
		if lookup, ok := errors.AsType[*exec.Error](err); ok {
			err = lookup.Err
		}
		verdict = diag.Judge(diag.Exit{Subject: "the command", Code: -1, Reason: "StartError", Message: fmt.Sprintf("exec: %q: %v", spec.Args[0], err)})
		verdict.ExitCode = nil
		return verdict
	}
	output.Flush()
	if group != nil {
		sink(result.Event{Kind: result.Released, Resource: group})
	}
	if ended.Escaped {
		defer func() {
			verdict.Leftovers = append(verdict.Leftovers, result.Leftover{
				Resource: result.Resource{Kind: "a process of", Name: spec.Args[0], Remove: "find it with ps, and end it"},
				Cause:    "it has detached itself from the command, and still holds its output open",
			})
		}()
	}
	switch {
	case ended.Stopped && ctx.Err() != nil:
		return result.Verdict{Outcome: result.Cancelled, LastLines: output.Tail()}
	case ended.Stopped:
		verdict = diag.OutOfTime(diag.Ending{Timeout: spec.Timeout}, true, nil)
		verdict.LastLines = output.Tail()
		return verdict
	}
	return diag.Judge(diag.Exit{Subject: "the command", Code: ended.Code, LastLines: output.Tail()})
}
