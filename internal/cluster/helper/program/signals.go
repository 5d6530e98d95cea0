//go:build linux

package main

import (
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// forwardSignals passes on all that a runtime or a user sends to a container's first process.
func (s *server) forwardSignals(to *atomic.Pointer[child]) {
	received := make(chan os.Signal, 8)
	signal.Notify(received, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	signal.Notify(received, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH)
	go func() {
		for each := range received {
			if sent, isSystems := each.(syscall.Signal); isSystems {
				s.forward(sent, to.Load())
			}
		}
	}()
}

// forward takes nil if no process is meant to run.
func (s *server) forward(sent syscall.Signal, process *child) {
	asksToStop := sent == syscall.SIGTERM || sent == syscall.SIGINT || sent == syscall.SIGQUIT
	if asksToStop {
		s.change(func(status *wire.Status) { status.IsDisturbed = true })
	}
	if process != nil && !process.hasEnded() {
		process.signal(sent)
	} else if asksToStop {
		os.Exit(killedBy + int(sent))
	}
}
