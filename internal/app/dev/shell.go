package dev

import (
	"bytes"
	"context"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// askForShell only notes the wish, since a shell needs the session and a round may have that.
func askForShell(_ context.Context, l *loop, _ string) *trigger {
	l.wantsShell = true
	return nil
}

// openWantedShell is called between rounds. What is saved meanwhile starts a round once the shell has ended.
func (l *loop) openWantedShell(ctx context.Context) {
	isWanted := l.wantsShell && ctx.Err() == nil
	l.wantsShell = false
	if !isWanted {
		return
	}
	planned := l.lastPlan.Load()
	if planned == nil {
		l.sink.Warnf("there is no test to open a shell for until the config has been read")
		return
	}
	ended := make(chan struct{})
	safe.Go(ctx, func() {
		defer close(ended)
		run, err := l.session.ShellForFailure(ctx, planned, l.User, withoutRun(l.sink))
		if err != nil {
			l.sink.Warnf("%v", l.Record.Masker.Error(err))
			return
		}
		l.reportShell(ctx, run)
	})
	for {
		select {
		case loan := <-l.Keyboard.loans:
			loan()
		case <-ended:
			return
		}
	}
}

// withoutRun keeps the console and the event log from taking a shell for a round.
func withoutRun(sink result.Sink) result.Sink {
	shown := []result.Kind{result.Progress, result.Warning, result.Blocked, result.Creating, result.Created, result.Released}
	return func(event result.Event) {
		if slices.Contains(shown, event.Kind) {
			sink(event)
		}
	}
}

func (l *loop) reportShell(ctx context.Context, run result.Run) {
	for _, task := range run.Tasks {
		if task.Outcome.Bad() && task.Diagnosis != nil {
			lines := slices.Concat([]string{task.Diagnosis.Cause}, task.Diagnosis.Evidence, task.LastLines)
			if fix := task.Diagnosis.Fix; fix != "" {
				lines = append(lines, "fix: "+fix)
			}
			l.sink(result.Event{Kind: result.Warning, Task: task.Name, Text: strings.Join(lines, "\n    ")})
		}
		if len(task.Leftovers) > 0 || task.IsInternalError() {
			l.troubledShells = append(l.troubledShells, task)
		}
	}
	if ctx.Err() == nil {
		l.sink.Progressf("back in the loop")
	}
}

// IsTerminal reports whether keys come one by one. Otherwise each is a line.
func (k *Keyboard) IsTerminal() bool { return k.terminal != nil }

// Lend is Borrow for another goroutine than the loop's. The loop reads no keys and starts no round until use has returned.
func (k *Keyboard) Lend(ctx context.Context, use func(io.Reader)) {
	returned := make(chan struct{})
	loan := safe.Func(ctx, func() {
		defer close(returned)
		_ = k.Borrow(func(input io.Reader, terminal *os.File) error { // use has no error to return
			if terminal == nil {
				input = &untilExit{input: input}
			}
			use(input)
			return nil
		})
	})
	select {
	case k.loans <- loan:
		<-returned
	case <-ctx.Done():
	}
}

var exitLine = regexp.MustCompile(`^exit(\s|$)`)

// untilExit ends after a line that begins with exit. A shell reads ahead, and would otherwise take the keys that follow.
type untilExit struct {
	input  io.Reader
	line   []byte
	isOver bool
}

func (u *untilExit) Read(buffer []byte) (int, error) {
	for i := range buffer {
		if u.isOver {
			return i, io.EOF
		}
		if _, err := io.ReadFull(u.input, buffer[i:i+1]); err != nil {
			return i, err
		}
		u.line = append(u.line, buffer[i])
		if buffer[i] == '\n' {
			u.isOver = exitLine.Match(bytes.TrimRight(u.line, "\r\n"))
			u.line = nil
			return i + 1, nil
		}
	}
	return len(buffer), nil
}
