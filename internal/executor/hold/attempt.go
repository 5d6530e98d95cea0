package hold

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// exitGrace is how long a container that has been released gets to exit by itself.
const exitGrace = 10 * time.Second

// attempt is one call of Run.
type attempt struct {
	*Hold
	target   Target
	sink     result.Sink
	listener *listener
	// released is closed once the shell has ended.
	released chan struct{}
	outcome  outcome
}

func (a *attempt) run(ctx context.Context) result.Verdict {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	a.released = make(chan struct{})
	due := make(chan held, 1)
	a.listener = newListener(a.marker, a.sink, func(container held) {
		helpers.Go(safe.Func(ctx, func() { a.keepOpen(ctx, container) }))
		if a.request.ReplacesTest && a.nameOf(container) != a.target.Containers[0] {
			return
		}
		select {
		case due <- container:
		default: // the first failure is the verdict
		}
	})
	helpers.Go(safe.Func(ctx, func() {
		if a.attend(ctx, due) {
			stop()
		}
	}))
	return a.target.Run(ctx, a.listener.event)
}

// nameOf allows for Docker, whose lines go by the name of the test.
func (a *attempt) nameOf(container held) string {
	if slices.Contains(a.target.Containers, container.source) {
		return container.source
	}
	return a.target.Containers[0]
}

// attend opens the shell when it is due. It reports whether the attempt has to be stopped, as it will not end by itself.
func (a *attempt) attend(ctx context.Context, due <-chan held) (mustStop bool) {
	select {
	case <-a.listener.begun:
	case <-ctx.Done():
		return false
	}
	var timeout <-chan time.Time
	if limit := max(a.target.Limit.Timeout, a.target.Limit.Deadline); limit > 0 {
		timeout = time.After(limit)
	}
	select {
	case container := <-due:
		a.attendHeld(ctx, container)
		return true
	case <-timeout:
		a.attendTimeout(ctx)
		return true
	case <-a.listener.finishing:
	case <-ctx.Done():
	}
	return false
}

func (a *attempt) attendHeld(ctx context.Context, container held) {
	name := a.nameOf(container)
	if a.request.ReplacesTest {
		a.outcome.shellErr = a.openShell(ctx, name, fmt.Sprintf("this shell is in container %q, which goes when you exit", name))
		a.outcome.hadShell = true
		return
	}
	a.outcome.failure = &diag.Exit{Subject: fmt.Sprintf("container %q", name), Code: container.code}
	greeting := fmt.Sprintf("failed with exit code %d; this shell is in its container %q; exit to go on", container.code, name)
	err := a.openShell(ctx, name, greeting)
	close(a.released)
	if err != nil {
		a.warnOfShell(ctx, err)
		return
	}
	// The runtime's own account of the exit is the better one: it knows of a lack of memory, for example.
	select {
	case <-a.listener.finishing:
		<-ctx.Done()
	case <-time.After(exitGrace):
	case <-ctx.Done():
	}
}

// attendTimeout lets the user see where the test hangs.
func (a *attempt) attendTimeout(ctx context.Context) {
	progress := a.listener.soFar()
	verdict := diag.OutOfTime(a.target.Limit, progress.hasStarted, progress.blocker)
	a.outcome.timedOut = &verdict
	if !progress.hasStarted {
		return
	}
	name := a.target.Containers[0]
	greeting := fmt.Sprintf("%s, and still runs; this shell is in its container %q; exit to go on", verdict.Diagnosis.Cause, name)
	if err := a.openShell(ctx, name, greeting); err != nil {
		a.warnOfShell(ctx, err)
	}
}

func (a *attempt) warnOfShell(ctx context.Context, err error) {
	if ctx.Err() == nil {
		a.sink.Warnf("%v", err)
	}
}

func (a *attempt) openShell(ctx context.Context, container, greeting string) error {
	run := func(ctx context.Context, streams tty.Streams) (int, error) {
		if streams.IsTerminal() {
			return a.target.Exec(ctx, container, streams, interactiveCommand())
		}
		code, err := a.target.Exec(ctx, container, streams, scriptCommand())
		if err != nil {
			return 0, err
		}
		return codeOfScript(code)
	}
	return a.request.User.Attend(ctx, Shell{Test: a.target.Test, Greeting: greeting, Run: run})
}

// keepOpen renews the container's lease until it is released.
func (a *attempt) keepOpen(ctx context.Context, container held) {
	streams := tty.Streams{In: renewals{released: a.released, stopped: ctx.Done()}, Out: io.Discard, Err: io.Discard}
	// What keeps this from running does the same to the shell, which says so.
	_, _ = a.target.Exec(ctx, a.nameOf(container), streams, keeperCommand(container.pid))
}

// renewals is the keeper's stdin.
type renewals struct{ released, stopped <-chan struct{} }

func (r renewals) Read(buffer []byte) (int, error) {
	select {
	case <-time.After(renewalPeriod):
		return copy(buffer, "\n"), nil
	case <-r.released:
	case <-r.stopped:
	}
	return 0, io.EOF
}
