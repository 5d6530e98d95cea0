// Package supervise runs tasks as the process's main job: it prints them, stops
// them on a signal, a panic or a closed stdout, and gives the exit code.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// Work runs tasks, and returns once they have ended and cleaned up.
type Work func(context.Context, result.Sink) (result.Run, error)

// Supervisor supervises one piece of work.
type Supervisor struct {
	stdout, stderr io.Writer
	// Console is where everything else is printed.
	Console *console.Console
	// Masker hides the secrets in what the Supervisor adds to the work's own words, such as a panic. It may be nil.
	Masker *mask.Masker
	// HidesPass leaves out the summary of work that has passed, for work that is no test.
	HidesPass bool

	// stopped is done once the work should stop. Its cause is the exit.Code or a *safe.Panic.
	stopped context.Context
	stop    context.CancelCauseFunc
	// panics holds those of goroutines that nothing waits for, and consolePanics those of the console.
	panics, consolePanics safe.First
}

// New makes a Supervisor, whose Run must be called.
func New(ctx context.Context, stdout, stderr io.Writer, options console.Options) *Supervisor {
	s := &Supervisor{stdout: stdout, stderr: stderr}
	s.stopped, s.stop = context.WithCancelCause(safe.WithHandler(ctx, s.panicked))
	s.Console = console.New(stdout, stderr, options, s.consoleBroke)
	return s
}

// panicked stops the work, which then cleans up and writes its reports as after a signal.
func (s *Supervisor) panicked(p *safe.Panic) {
	s.panics.Keep(p)
	s.stop(p)
}

func (s *Supervisor) consoleBroke(err error) {
	if p := safe.As(err); p != nil {
		s.consolePanics.Keep(p)
		s.panicked(p)
		return
	}
	s.stdoutBroke(err)
}

// print keeps a bug in the console from costing the work its clean-up.
func (s *Supervisor) print(toConsole func()) {
	if p := safe.Catch(toConsole); p != nil {
		s.consoleBroke(p)
	}
}

func (s *Supervisor) event(e result.Event) {
	s.print(func() { s.Console.Event(e) })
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
	go func() { finished <- safe.Call(func() error { return s.runAndReport(work) }) }()

	var first syscall.Signal
	for {
		select {
		case err := <-finished:
			if err != nil {
				s.print(s.Console.RetractPass)
			}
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
				result.Sink(s.event).Progressf("%s: stopping and cleaning up; a second signal quits at once", signal)
			}
		}
	}
}

func (s *Supervisor) runAndReport(work Work) error {
	var run result.Run
	err := safe.Call(func() (err error) {
		run, err = work(s.stopped, s.event)
		return err
	})
	summarized := s.firstPanic()
	isHidden := s.HidesPass && summarized == nil && run.Outcome() == result.Passed
	if isHidden {
		// Nothing more may be printed that would take the live view's place.
		s.print(s.Console.Abandon)
	} else if err == nil {
		s.print(func() { s.Console.Summary(s.Masker.Run(withPanic(run, summarized)), s.stopped.Err() != nil) })
	}
	s.print(func() { s.Console.Close(s.stopped.Done()) })
	cause, panicked := context.Cause(s.stopped), s.firstPanic()
	switch {
	case err != nil && panicked != nil:
		return panicked
	case err != nil && exit.Of(cause) > exit.Signal(0):
		return exit.With(exit.Of(cause), err)
	case err != nil:
		return err
	case panicked != nil:
		if summarized == nil || s.consolePanics.Panic() != nil {
			s.lastWords("\nverify: " + panicked.Details() + "\n" + s.Console.Remaining())
		}
		return exit.Trouble
	case errors.Is(cause, errStdoutBroken):
		s.lastWords(console.Summarize(run))
		return cause
	case cause != nil:
		return cause
	case run.HadInternalError():
		return exit.Trouble
	case run.Outcome() == result.Passed, run.Outcome() == result.Untested:
		return nil
	case run.Outcome() == result.Failed:
		return exit.TestFailed
	}
	return exit.Trouble
}

// firstPanic also knows of one that ended the command's own context.
func (s *Supervisor) firstPanic() *safe.Panic {
	s.panics.Keep(safe.As(context.Cause(s.stopped)))
	return s.panics.Panic()
}

// withPanic adds p, which may be nil, to a run that ended before it could hear of it.
func withPanic(run result.Run, p *safe.Panic) result.Run {
	heard := slices.ContainsFunc(run.Tasks, func(task result.Task) bool { return task.Name == safe.TaskName })
	if p != nil && !heard {
		run.Tasks = append(slices.Clone(run.Tasks), p.Task())
	}
	return run
}

func (s *Supervisor) quit() {
	s.lastWords("\nverify: quitting before the clean-up has finished. " + s.Console.Remaining())
}

// lastWords goes past the console's queue, and does not wait long for a reader.
func (s *Supervisor) lastWords(text string) {
	written := make(chan struct{})
	go func() {
		defer close(written)
		s.print(s.Console.Abandon)
		_, _ = io.WriteString(s.stderr, s.Masker.Text(text))
	}()
	select {
	case <-written:
	case <-time.After(time.Second):
	}
}
