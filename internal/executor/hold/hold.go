// Package hold keeps a test's container open for a shell: after the test has failed, or in its place.
//
// The container's command gets a wrapper, which prints a random marker and waits. The marker is taken out of the log, and the user
// gets a shell in the container. A signal then has the wrapper exit with the test's own code.
package hold

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// User is whoever gets the shells.
type User interface {
	// IsPresent reports whether a shell would have any input.
	IsPresent() bool
	// Attend runs the shell on the user's streams, once it is its turn.
	Attend(context.Context, Shell) error
}

// Shell is one that is ready to be opened.
type Shell struct {
	Test string
	// Greeting says where the shell is, and why.
	Greeting string
	// Run returns the shell's exit code.
	Run func(context.Context, tty.Streams) (int, error)
}

// Request asks for a shell in a test's container.
type Request struct {
	User User
	// ReplacesTest has the container run no test. Otherwise the shell opens only if the test fails.
	ReplacesTest bool
	// InspectImage reads an image that a cluster is to run.
	InspectImage func(ctx context.Context, image string) (ImageCommand, error)
}

// Target is an attempt whose deciding containers have the wrapper.
type Target struct {
	Test string
	// Containers names those that decide. A shell that no failure leads to goes into the first.
	Containers []string
	// Limit is the test's timeout or deadline. Run must not apply it, since it would end the shell.
	Limit diag.Ending
	// Run makes the attempt.
	Run func(context.Context, result.Sink) result.Verdict
	// Exec runs a command in one of the containers, and returns its exit code.
	Exec func(ctx context.Context, container string, streams tty.Streams, command []string) (int, error)
}

// Hold is for one attempt.
type Hold struct {
	request Request
	marker  string
}

// New gives the attempt a marker of its own.
func New(request Request) *Hold {
	return &Hold{request: request, marker: "verify-held-" + k8sjob.NewID() + k8sjob.NewID()}
}

// Run makes the attempt, and opens the shell when it is due. Where the shell replaces the test, a pass means only that it has run.
// unwrapped makes the attempt without the wrapper, for an image in which that cannot run.
func (h *Hold) Run(ctx context.Context, target Target, sink result.Sink, unwrapped func() result.Verdict) result.Verdict {
	a := &attempt{Hold: h, target: target, sink: sink}
	verdict := a.run(ctx)
	verdict.LastLines = a.listener.withoutMarkers(verdict.LastLines)
	container, lacksShell := containerWithoutShell(verdict, target.Containers)

	switch {
	case verdict.IsInternalError():
		return verdict
	case h.request.ReplacesTest && lacksShell:
		return withRuling(verdict, result.Verdict{Outcome: result.Error, Diagnosis: noShell(container, verdict.Diagnosis)})
	case h.request.ReplacesTest:
		return verdictOfShell(ctx, verdict, a.outcome)
	case a.outcome.failure != nil || a.outcome.timedOut != nil:
		return verdictOfTest(verdict, a.outcome)
	case lacksShell:
		WarnNotHeld(sink, fmt.Errorf("container %q cannot start sh", container))
	case a.listener.soFar().isUnrunnable:
		WarnNotHeld(sink, errors.New("its image lacks the test's program, or sleep"))
	default:
		return verdict
	}
	if ctx.Err() != nil {
		return withRuling(verdict, result.Verdict{Outcome: result.Cancelled})
	}
	again := unwrapped()
	again.Kept = slices.Concat(verdict.Kept, again.Kept)
	again.Leftovers = slices.Concat(verdict.Leftovers, again.Leftovers)
	return again
}

// WarnNotHeld says why a test runs as if no shell had been asked for.
func WarnNotHeld(sink result.Sink, why error) {
	sink.Warnf("--shell-on-failure has no effect on this test: %v", why)
}
