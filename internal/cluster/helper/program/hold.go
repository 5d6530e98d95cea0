//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// abandonedAfter is how long the loop may be silent before the container ends, so that the Job of a killed loop expires.
const abandonedAfter = 2 * time.Minute

// heldTest is a container whose test has yet to start, or has been started by the loop.
type heldTest struct {
	*server
	command  []string
	children *children
	tree     *tree
	process  atomic.Pointer[child]
	// output holds all that the test has printed, so that a new connection can go on where a cut one has ended.
	output *os.File
	// follower holds the channel that is told of more output.
	follower atomic.Pointer[chan struct{}]
}

func hold(config wire.Config, command []string) error {
	server, err := newServer(config)
	if err != nil {
		return err
	}
	t := &heldTest{server: server, command: command, children: newChildren()}
	if t.tree, err = openTree(config); err != nil {
		return err
	}
	if t.output, err = os.Create(config.State() + "/output"); err != nil {
		return err
	}
	t.forwardSignals(&t.process)
	if err := t.listen(t.handle); err != nil {
		return err
	}
	for t.silence() < abandonedAfter || t.now().Phase == wire.Running {
		time.Sleep(abandonedAfter / 12)
	}
	if status := t.now(); status.Phase == wire.Ended {
		os.Exit(status.ExitCode)
	}
	return errors.New("the run that started this Job has gone, and never began its test")
}

func (t *heldTest) handle(with *session, request wire.Request) wire.Reply {
	status := t.now()
	if request.Exit && status.Phase == wire.Ended {
		os.Exit(status.ExitCode)
	}
	var reply wire.Reply
	if request.Start != nil && status.Starts == 0 {
		reply = t.begin(request.Update, *request.Start)
		if t.now().Starts == 0 {
			return reply
		}
	}
	if request.FollowFrom != nil {
		more := make(chan struct{}, 1)
		t.follower.Store(&more)
		go t.sendOutput(with, *request.FollowFrom, more)
	}
	return reply
}

// begin takes a nil update for an image that is up to date.
func (t *heldTest) begin(update *wire.Update, start wire.Start) wire.Reply {
	if update != nil {
		if err := t.tree.verify(update.Image); err != nil {
			return wire.Reply{Refusal: err.Error(), IsLasting: true}
		}
		missing, err := t.tree.update(update.Files)
		if err != nil {
			return wire.Reply{Refusal: err.Error()}
		}
		if len(missing) > 0 {
			return wire.Reply{Missing: missing}
		}
		t.change(func(status *wire.Status) { status.Digest = update.Digest })
	}
	if err := ship(start.Files); err != nil {
		return wire.Reply{Refusal: err.Error()}
	}
	unreached := awaitRoutes(start.Routes, start.RouteLimit)
	if err := t.start(start.Env); err != nil {
		return wire.Reply{Refusal: err.Error()}
	}
	return wire.Reply{Unreached: unreached}
}

// ship writes into files that exist, since those are mounted by themselves.
func ship(files []wire.ShippedFile) error {
	defer syscall.Umask(syscall.Umask(0))
	for _, file := range files {
		path := wire.Shipped + file.Path
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil { //nolint:gosec // as in a ConfigMap's volume
			return err
		}
		if err := os.WriteFile(path, file.Data, file.Mode); err != nil {
			return err
		}
	}
	return nil
}

func (t *heldTest) start(env []string) error {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("variable %s: %w", name, err)
		}
	}
	printed, pipe, err := os.Pipe()
	if err != nil {
		return err
	}
	process, err := t.children.start(t.command, os.Environ(), os.Stdin, pipe, pipe)
	if err = errors.Join(err, pipe.Close()); err != nil {
		return err
	}
	t.process.Store(process)
	t.change(func(status *wire.Status) { status.Starts, status.Phase = 1, wire.Running })
	go t.follow(process, printed)
	return nil
}

func (t *heldTest) follow(process *child, printed io.Reader) {
	go func() {
		<-process.ended
		// A container ends with its first process. Any other would keep the pipe open.
		_ = stopAll(0)
	}()
	size, err := io.Copy(t, printed)
	<-process.ended
	if err != nil {
		fmt.Fprintln(os.Stderr, "verify's helper: cannot keep the test's output:", err)
		os.Exit(exitCannotStart)
	}
	t.change(func(status *wire.Status) {
		status.Phase, status.ExitCode, status.OutputSize = wire.Ended, process.exitCode, size
	})
	if t.now().IsDisturbed {
		// The last lines get a moment to reach the loop.
		time.Sleep(politeTime)
		os.Exit(process.exitCode)
	}
}

// Write takes the test's output. The container's log has it too, for `kubectl logs` and the cluster's collectors.
func (t *heldTest) Write(output []byte) (int, error) {
	written, err := t.output.Write(output)
	if more := t.follower.Load(); more != nil {
		notify(*more)
	}
	_, _ = os.Stdout.Write(output) // the loop reads the other copy
	return written, err
}

func (t *heldTest) sendOutput(with *session, offset int64, more <-chan struct{}) {
	for piece := make([]byte, 1<<16); ; {
		size, _ := t.output.ReadAt(piece, offset) // it ends early at the end of the file
		if size > 0 {
			if with.sendOutput(piece[:size]) != nil {
				return
			}
			offset += int64(size)
			continue
		}
		select {
		case <-more:
		case <-with.closed:
			return
		}
	}
}
