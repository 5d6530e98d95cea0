//go:build linux || darwin

package dev

import (
	"os"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"
)

// takeKeyboard turns off only echo and line editing: Ctrl-C, Ctrl-Z and the output work as ever.
// A process in the background may not read its terminal, and would be stopped if it tried.
func takeKeyboard(file *os.File) (direct, readable bool, restore func()) {
	fd := int(file.Fd())
	inFront := func() bool {
		group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err != nil || group == unix.Getpgrp()
	}
	before, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil || !inFront() {
		return false, err != nil, func() {}
	}
	taken := *before
	taken.Lflag &^= unix.ICANON | unix.ECHO
	taken.Cc[unix.VMIN], taken.Cc[unix.VTIME] = 1, 0
	set := func(mode *unix.Termios) {
		if inFront() {
			_ = unix.IoctlSetTermios(fd, setTermios, mode) // a terminal that has gone needs neither
		}
	}
	set(&taken)
	// The shell puts its own mode back when the process is suspended.
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, unix.SIGCONT)
	var retaking sync.WaitGroup
	retaking.Go(func() {
		for range resumed {
			set(&taken)
		}
	})
	return true, true, func() {
		signal.Stop(resumed)
		close(resumed)
		retaking.Wait()
		set(before)
	}
}
