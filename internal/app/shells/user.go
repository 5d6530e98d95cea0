// Package shells gives the user's terminal, or a script on stdin, to one shell at a time.
package shells

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/tty"
	"github.com/verify/verify/pkg/result"
)

// Options say where the user is.
type Options struct {
	Console *console.Console
	Masker  *mask.Masker
	// Keyboard and Screen are the user's terminal. Both are nil if there is none.
	Keyboard, Screen *os.File
	// Input is what the user types or, without a terminal, a script for the one shell that there will be.
	Input *tty.Input
	// Script takes the place of Input if there is none. Each shell runs it.
	Script []byte
	// Stdout and Stderr take the output of a script.
	Stdout, Stderr io.Writer
}

// User implements hold.User. Until Arrive is called, there is nobody to give a shell to.
type User struct {
	options Options
	// turn holds a token while a shell is open.
	turn     chan struct{}
	lastCode atomic.Int64
	restore  atomic.Pointer[func()]
}

// NewUser is called before planning, when there is no console yet.
func NewUser() *User { return &User{turn: make(chan struct{}, 1)} }

// Arrive comes before any test runs.
func (u *User) Arrive(options Options) { u.options = options }

// IsPresent implements hold.User.
func (u *User) IsPresent() bool { return u.options.Input != nil || len(u.options.Script) > 0 }

// IsInShell reports whether a shell is open.
func (u *User) IsInShell() bool { return len(u.turn) > 0 }

// LastCode is the exit code of the shell that ended last.
func (u *User) LastCode() int { return int(u.lastCode.Load()) }

// Leave restores the terminal, for a process that ends while a shell is open.
func (u *User) Leave() {
	if restore := u.restore.Load(); restore != nil {
		(*restore)()
	}
}

// Attend implements hold.User.
func (u *User) Attend(ctx context.Context, shell hold.Shell) error {
	select {
	case u.turn <- struct{}{}:
		defer func() { <-u.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	run := u.runScript
	if u.options.Keyboard != nil {
		run = u.runInTerminal
	}
	code, err := run(ctx, shell)
	if err == nil {
		u.lastCode.Store(int64(code))
	}
	return err
}

func (u *User) note(test, text string) {
	u.options.Masker.Sink(u.options.Console.Event)(result.Event{Kind: result.Progress, Task: test, Text: text})
}

func (u *User) runInTerminal(ctx context.Context, shell hold.Shell) (int, error) {
	// The keys are the shell's from the moment that the user is told of it.
	keys := u.options.Input.Open(ctx)
	defer func() { _ = keys.Close() }()
	u.note(shell.Test, shell.Greeting)
	giveBack := u.options.Console.Lend(ctx, shell.Test)
	defer giveBack()

	restore, err := tty.MakeRaw(u.options.Keyboard)
	if err != nil {
		return 0, fmt.Errorf("cannot take the terminal for a shell: %w", err)
	}
	screen := &screen{out: u.options.Screen}
	leave := sync.OnceFunc(func() {
		screen.close()
		restore()
	})
	u.restore.Store(&leave)
	defer leave()
	return shell.Run(ctx, tty.Streams{In: keys, Out: screen, Sizes: tty.WatchSize(ctx, u.options.Screen)})
}

func (u *User) runScript(ctx context.Context, shell hold.Shell) (int, error) {
	script := io.NopCloser(bytes.NewReader(u.options.Script))
	if u.options.Input != nil {
		script = u.options.Input.Open(ctx)
	} else {
		u.note(shell.Test, "it has failed, so the script from stdin runs in its container")
	}
	defer func() { _ = script.Close() }()
	giveBack := u.options.Console.Lend(ctx, shell.Test)
	defer giveBack()

	stdout := &lineWriter{out: u.options.Masker.Writer(u.options.Stdout)}
	stderr := &lineWriter{out: u.options.Masker.Writer(u.options.Stderr)}
	code, err := shell.Run(ctx, tty.Streams{In: script, Out: stdout, Err: stderr})
	if writeErr := cmp.Or(stdout.close(), stderr.close()); writeErr != nil {
		return 0, fmt.Errorf("cannot write the script's output: %w", writeErr)
	}
	return code, err
}
