//go:build linux || darwin

package dev

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/sys/safe"
)

// terminal has only echo and line editing turned off: Ctrl-C, Ctrl-Z and the output work as ever.
type terminal struct {
	file    *os.File
	resumed chan os.Signal

	mu sync.Mutex
	// before is the mode in which it was found. It is nil until the process has been in the foreground.
	before *unix.Termios
	// isLent says that the mode is for someone else to set.
	isLent   bool
	isClosed bool
}

// takeTerminal returns nil for what is no terminal.
func takeTerminal(ctx context.Context, file *os.File) *terminal {
	if _, err := unix.IoctlGetTermios(int(file.Fd()), getTermios); err != nil {
		return nil
	}
	t := &terminal{file: file, resumed: make(chan os.Signal, 1)}
	// A read in the background then fails, rather than stopping the process.
	signal.Ignore(unix.SIGTTIN)
	// The shell puts its own mode back when the process is suspended.
	signal.Notify(t.resumed, unix.SIGCONT)
	safe.Go(ctx, func() {
		for range t.resumed {
			t.prepare()
		}
	})
	t.prepare()
	return t
}

// Read waits until the process is in the foreground.
func (t *terminal) Read(buffer []byte) (int, error) {
	for ; ; time.Sleep(300 * time.Millisecond) {
		if !t.prepare() {
			continue
		}
		count, err := t.file.Read(buffer)
		if !errors.Is(err, unix.EIO) {
			return count, err
		}
	}
}

// prepare sets the loop's mode, unless the terminal is lent, and reports whether it can be read.
func (t *terminal) prepare() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isClosed || !console.InForeground(t.file) {
		return false
	}
	if t.isLent {
		return true
	}
	mode, err := unix.IoctlGetTermios(int(t.file.Fd()), getTermios)
	if err != nil {
		return false
	}
	if t.before == nil {
		t.before = new(*mode)
	}
	mode.Lflag &^= unix.ICANON | unix.ECHO
	mode.Cc[unix.VMIN], mode.Cc[unix.VTIME] = 1, 0
	return unix.IoctlSetTermios(int(t.file.Fd()), setTermios, mode) == nil
}

// lend leaves the terminal as it was found, until takeBack.
func (t *terminal) lend() *os.File {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isLent = true
	t.restoreMode()
	return t.file
}

// takeBack also undoes whatever mode the borrower has left.
func (t *terminal) takeBack() {
	t.mu.Lock()
	t.isLent = false
	t.restoreMode()
	t.mu.Unlock()
	t.prepare()
}

func (t *terminal) close() {
	signal.Stop(t.resumed)
	close(t.resumed)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.isClosed = true
	t.restoreMode()
}

// restoreMode is called with mu held.
func (t *terminal) restoreMode() {
	if t.before != nil && console.InForeground(t.file) {
		_ = unix.IoctlSetTermios(int(t.file.Fd()), setTermios, t.before) // a terminal that has gone needs nothing
	}
}
