// Package supervise runs tasks as the process's main job: it prints them, stops
// them on a signal or a closed stdout, and gives the exit code.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/result"
)

// Work runs tasks, and returns once they have ended and cleaned up.
type Work func(context.Context, result.Sink) (result.Run, error)

// Supervisor supervises one piece of work.
type Supervisor struct {
	stdout, stderr io.Writer
	// Console is where everything else is printed.
	Console *console.Console

	// stopped is done once the work should stop. Its cause is the exit.Code.
	stopped context.Context
	stop    context.CancelCauseFunc
}

// New makes a Supervisor, whose Run must be called.
func New(ctx context.Context, stdout, stderr io.Writer, options console.Options) *Supervisor {
	s := &Supervisor{stdout: stdout, stderr: stderr}
	s.stopped, s.stop = context.WithCancelCause(ctx)
	s.Console = console.New(stdout, stderr, options, s.stdoutBroke)
	return s
}

var errStdoutBroken = errors.New("cannot write to stdout")

func (s *Supervisor) stdoutBroke(err error) {
	code := exit.Trouble
	if errors.Is(err, syscall.EPIPE) {
		code = exit.Signal(syscall.SIGPIPE)
	}
	s.stop(exit.With(code, fmt.Errorf("%w: %w", errStdoutBroken, err)))
}

// Run returns nil if the work passed, and otherwise an error that carries the exit code.
func (s *Supervisor) Run(work Work) error {
	defer s.stop(nil)
	signals, release := notifySignals()
	defer release()
	defer watchForHangUp(s.stdout, func() { s.stdoutBroke(syscall.EPIPE) })()
	finished := make(chan error, 1)
	go func() { finished <- s.runAndReport(work) }()

	var first syscall.Signal
	for {
		select {
		case err := <-finished:
			return err
		case received := <-signals:
			signal, _ := received.(syscall.Signal)
			if first != 0 && signal != syscall.SIGHUP {
				s.quit()
				return exit.Signal(signal)
			}
			if first == 0 {
				first = signal
				s.stop(exit.Signal(signal))
				dropEchoes(signals)
				result.Sink(s.Console.Event).Progressf("%s: stopping and cleaning up; a second signal quits at once", signal)
			}
		}
	}
}

func (s *Supervisor) runAndReport(work Work) error {
	run, err := work(s.stopped, s.Console.Event)
	if err == nil {
		s.Console.Summary(run, s.stopped.Err() != nil)
	}
	s.Console.Close(s.stopped.Done())
	cause := context.Cause(s.stopped)
	switch {
	case err != nil:
		return err
	case errors.Is(cause, errStdoutBroken):
		s.lastWords(console.Summarize(run))
		return cause
	case cause != nil:
		return cause
	case run.Outcome() == result.Passed:
		return nil
	case run.Outcome() == result.Failed:
		return exit.TestFailed
	}
	return exit.Trouble
}

func (s *Supervisor) quit() {
	s.lastWords("\nverify: quitting before the clean-up has finished. " + s.Console.Remaining())
}

// lastWords goes past the console's queue, and does not wait long for a reader.
func (s *Supervisor) lastWords(text string) {
	written := make(chan struct{})
	go func() {
		defer close(written)
		s.Console.Abandon()
		_, _ = io.WriteString(s.stderr, text)
	}()
	select {
	case <-written:
	case <-time.After(time.Second):
	}
}
