// Package shells gives the user's terminal, or a script on stdin, to one shell at a time.
package shells

import (
	"bytes"
	"cmp"
	"context"
	"errors"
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

// Input is a stream that one shell at a time reads.
type Input interface {
	// Lend hands the stream to use, unless ctx ends first.
	Lend(ctx context.Context, use func(io.Reader))
}

// Options say where the user is.
type Options struct {
	Console *console.Console
	Masker  *mask.Masker
	// Keyboard and Screen are the user's terminal. Both are nil if there is none.
	Keyboard, Screen *os.File
	// Input is what the user types or, without a terminal, a script.
	Input Input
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

	if u.options.Input == nil {
		u.note(shell.Test, "it has failed, so the script from stdin runs in its container")
		return u.open(ctx, shell, bytes.NewReader(u.options.Script))
	}
	err := errors.New("the shell was not opened")
	u.options.Input.Lend(ctx, func(input io.Reader) {
		u.note(shell.Test, shell.Greeting)
		err = u.open(ctx, shell, input)
	})
	return err
}

func (u *User) open(ctx context.Context, shell hold.Shell, input io.Reader) error {
	giveBack := u.options.Console.Lend(ctx, shell.Test)
	defer giveBack()
	run := u.runScript
	if u.options.Keyboard != nil {
		run = u.runInTerminal
	}
	code, err := run(ctx, shell, input)
	if err == nil {
		u.lastCode.Store(int64(code))
	}
	return err
}

func (u *User) note(test, text string) {
	u.options.Masker.Sink(u.options.Console.Event)(result.Event{Kind: result.Progress, Task: test, Text: text})
}

func (u *User) runInTerminal(ctx context.Context, shell hold.Shell, keys io.Reader) (int, error) {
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

func (u *User) runScript(ctx context.Context, shell hold.Shell, script io.Reader) (int, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout := &lineWriter{out: u.options.Masker.Writer(u.options.Stdout), broke: stop}
	stderr := &lineWriter{out: u.options.Masker.Writer(u.options.Stderr), broke: stop}
	code, err := shell.Run(ctx, tty.Streams{In: script, Out: stdout, Err: stderr})
	if writeErr := cmp.Or(stdout.close(), stderr.close()); writeErr != nil {
		return 0, fmt.Errorf("cannot write the script's output: %w", writeErr)
	}
	return code, err
}
