package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/api/types/events"
	"github.com/moby/moby/client"

	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// ending is how a container ended. Its outcome is Cancelled if the context ended first.
type ending struct {
	verdict result.Verdict
	started bool
	// lastLines is the end of its output, also where the verdict has no use for that.
	lastLines []string
}

func failure(action string, err error) ending {
	return ending{verdict: result.Verdict{Outcome: result.Error, Diagnosis: refused(action, err)}}
}

// follow starts the container and reads its output. Attached before the start, it
// misses no line, whatever the engine's log driver.
func (e *Engine) follow(ctx context.Context, spec Spec, id string, sink result.Sink) (ended ending) {
	streams, closeStreams := context.WithCancel(context.WithoutCancel(ctx))
	defer closeStreams()
	// From the start of time, so that what happens before the subscription takes effect is replayed.
	happenings := e.client.Events(streams, client.EventsListOptions{Since: "1", Filters: client.Filters{}.Add("container", id)})
	exit := diag.Exit{Subject: fmt.Sprintf("container %q", spec.Container.Name)}
	if limit := spec.Container.Resources.Limits.Memory(); !limit.IsZero() {
		exit.MemoryLimit = limit.String()
	}
	attached, err := e.client.ContainerAttach(streams, id, client.ContainerAttachOptions{Stream: true, Stdout: true, Stderr: true})
	if err != nil {
		if cause := e.podmanStartError(ctx, id); cause != "" {
			return failedStart(exit, errors.New(cause))
		}
		return failure("attach to the container", err)
	}
	defer attached.Close()
	output := lines.ToSink(spec.Label, sink)
	defer func() { ended.lastLines = output.Tail() }()
	copied := make(chan error, 1)
	safe.Go(ctx, func() {
		defer close(copied)
		errorOutput := output.Twin()
		_, err := stdcopy.StdCopy(output, errorOutput, attached.Reader)
		output.Flush()
		errorOutput.Flush()
		copied <- err
	})
	finishOutput := func(limit time.Duration) error {
		defer time.AfterFunc(limit, attached.Close).Stop()
		return <-copied
	}
	if ctx.Err() != nil {
		_ = finishOutput(0)
		return ending{verdict: result.Verdict{Outcome: result.Cancelled}}
	}
	if err := e.start(ctx, id); err != nil {
		_ = finishOutput(0)
		return failedStart(exit, err)
	}

	sink.Enter(result.Running)
	killed, err := e.awaitDeath(ctx, id, happenings, &exit)
	if err != nil {
		_ = finishOutput(200 * time.Millisecond)
		ended = failure("follow the container", err)
		if ctx.Err() != nil {
			ended.verdict = result.Verdict{Outcome: result.Cancelled}
		}
		ended.started, ended.verdict.LastLines = true, output.Tail()
		return ended
	}
	if err := finishOutput(callLimit); err != nil {
		sink.Warnf("the log of %s may be missing lines: %v", exit.Subject, err)
	}
	exit.LastLines = output.Tail()
	if exit.Code == 0 && exit.Reason == "OOMKilled" {
		sink.Warnf("%s exited 0, but one of its processes was killed for its use of memory", exit.Subject)
	}
	if killed {
		stopped := diag.Ended(diag.Ending{Stopped: true}, diag.Facts{})
		return ending{verdict: result.Verdict{Outcome: result.Error, Diagnosis: stopped, LastLines: exit.LastLines}, started: true}
	}
	return ending{verdict: diag.Judge(exit), started: true}
}

func (e *Engine) start(ctx context.Context, id string) error {
	_, err := call(ctx, func(ctx context.Context) (client.ContainerStartResult, error) {
		return e.client.ContainerStart(ctx, id, client.ContainerStartOptions{})
	})
	return err
}

func failedStart(exit diag.Exit, err error) ending {
	if isUnreachable(err) {
		return failure("start the container", err)
	}
	exit.Code, exit.Reason, exit.Message = 128, "StartError", engineMessage(err)
	return ending{verdict: diag.Judge(exit)}
}

// awaitDeath goes by the engine's events, because only they tell an exit from a
// `docker stop`, to which a test may well answer with exit 0.
func (e *Engine) awaitDeath(ctx context.Context, id string, happenings client.EventsResult, exit *diag.Exit) (killed bool, err error) {
	for {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case err := <-happenings.Err:
			return false, cmp.Or(err, io.EOF)
		case event := <-happenings.Messages:
			switch event.Action {
			case events.ActionKill:
				killed = true
			case events.ActionOOM:
				exit.Reason = "OOMKilled"
			case events.ActionDie, "died": // the latter is Podman's
				code := cmp.Or(event.Actor.Attributes["exitCode"], event.Actor.Attributes["containerExitCode"])
				if exit.Code, err = strconv.Atoi(code); err != nil {
					return false, fmt.Errorf("the engine reports the exit code %q", code)
				}
				if !isPodmans(event) {
					isUnexplained := exit.Code == sigkillExitCode && exit.Reason == "" && !killed
					if isUnexplained && awaitLateOOM(ctx, happenings) {
						exit.Reason = "OOMKilled"
					}
					return killed, nil
				}
				stopped, outOfMemory, err := e.podmanEnding(ctx, id)
				if outOfMemory {
					exit.Reason = "OOMKilled"
				}
				return killed || stopped, err
			default:
			}
		}
	}
}

const (
	sigkillExitCode = 137
	lateOOMLimit    = time.Second
)

// awaitLateOOM reports whether an OOM event follows the container's death. A busy Docker engine sends the two in either
// order, and sometimes loses the OOM event, so the wait has a limit.
func awaitLateOOM(ctx context.Context, happenings client.EventsResult) bool {
	ctx, cancel := context.WithTimeout(ctx, lateOOMLimit)
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-happenings.Err:
			return false
		case event := <-happenings.Messages:
			if event.Action == events.ActionOOM {
				return true
			}
		}
	}
}
