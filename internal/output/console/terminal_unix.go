//go:build unix

package console

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

func takesEscapes(*os.File) bool { return true }

// InForeground is false while the shell has given the terminal to another job.
func InForeground(terminal *os.File) bool {
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0) // it cannot fail for this process
	return err != nil || group == own
}

// onSuspend has around called, on Ctrl-Z, with what stops the process until it is resumed.
func onSuspend(around func(suspend func())) (release func()) {
	requests := make(chan os.Signal, 1)
	signal.Notify(requests, unix.SIGTSTP)
	go func() {
		for range requests {
			around(func() { _ = unix.Kill(os.Getpid(), unix.SIGSTOP) })
		}
	}()
	return func() {
		signal.Stop(requests)
		close(requests)
	}
}
