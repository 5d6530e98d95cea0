//go:build linux || darwin

package dev

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/verify/verify/internal/output/console"
)

// keyboard is a terminal with only echo and line editing turned off: Ctrl-C, Ctrl-Z and the output work as ever.
type keyboard struct {
	*os.File

	mu       sync.Mutex
	before   *unix.Termios
	restored bool
}

// takeKeyboard returns nil for what is no terminal.
func takeKeyboard(file *os.File) (keys io.Reader, restore func()) {
	if _, err := unix.IoctlGetTermios(int(file.Fd()), getTermios); err != nil {
		return nil, nil
	}
	k := &keyboard{File: file}
	// A read in the background then fails, rather than stopping the process.
	signal.Ignore(unix.SIGTTIN)
	// The shell puts its own mode back when the process is suspended.
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, unix.SIGCONT)
	go func() {
		for range resumed {
			k.take()
		}
	}()
	k.take()
	return k, func() {
		signal.Stop(resumed)
		close(resumed)
		k.restore()
	}
}

// Read waits until the process is in the foreground.
func (k *keyboard) Read(buffer []byte) (int, error) {
	for ; ; time.Sleep(300 * time.Millisecond) {
		if k.take() {
			if n, err := k.File.Read(buffer); !errors.Is(err, unix.EIO) {
				return n, err
			}
		}
	}
}

func (k *keyboard) take() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.restored || !console.InForeground(k.File) {
		return false
	}
	mode, err := unix.IoctlGetTermios(int(k.Fd()), getTermios)
	if err != nil {
		return false
	}
	if k.before == nil {
		k.before = new(*mode)
	}
	mode.Lflag &^= unix.ICANON | unix.ECHO
	mode.Cc[unix.VMIN], mode.Cc[unix.VTIME] = 1, 0
	return unix.IoctlSetTermios(int(k.Fd()), setTermios, mode) == nil
}

func (k *keyboard) restore() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.restored = true; k.before != nil && console.InForeground(k.File) {
		_ = unix.IoctlSetTermios(int(k.Fd()), setTermios, k.before) // a terminal that has gone needs nothing
	}
}
