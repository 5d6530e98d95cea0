//go:build linux

package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// filesPatience is how long a container waits for newer files. The loop may have been killed, and the application has to serve again.
const filesPatience = 15 * time.Second

// application is a container that the helper keeps up to date.
type application struct {
	*server
	command  []string
	children *children
	tree     *tree
	// process is nil while none is meant to run.
	process atomic.Pointer[child]
	// ports are those that an earlier process was last seen to listen on.
	ports []int
}

func serve(config wire.Config, command []string) error {
	server, err := newServer(config)
	if err != nil {
		return err
	}
	a := &application{server: server, command: command, children: newChildren()}
	if a.tree, err = openTree(config); err != nil {
		return err
	}
	a.forwardSignals(&a.process)
	a.turn.Lock()
	if err := a.listen(a.handle); err != nil {
		return err
	}
	if a.isBehind() {
		a.turn.Unlock()
		time.Sleep(filesPatience)
		a.turn.Lock()
	}
	if a.now().Starts == 0 {
		if err := a.start(nil); err != nil {
			return err
		}
	}
	a.turn.Unlock()
	select {}
}

// isBehind reports whether the loop has newer files than the image. A container that has waited for them in vain does not wait again,
// or its liveness probe could keep it from ever starting.
func (a *application) isBehind() bool {
	if !exists(wire.Notices+"/"+a.config.Version) && !a.tree.isVerified() || exists(a.waitedMark()) {
		return false
	}
	return os.WriteFile(a.waitedMark(), nil, 0o600) == nil
}

func (a *application) waitedMark() string { return a.config.State() + "/waited" }

func (a *application) handle(_ *session, request wire.Request) wire.Reply {
	update, status := request.Update, a.now()
	isDone := update != nil && update.Digest == status.Digest && status.Phase != wire.Ended
	if update == nil || isDone || status.IsDisturbed {
		return wire.Reply{}
	}
	if err := a.tree.verify(update.Image); err != nil {
		return wire.Reply{Refusal: err.Error(), IsLasting: true}
	}
	if ports := listeningPorts(); status.Phase == wire.Running && len(ports) > 0 {
		a.ports = ports
	}
	a.process.Store(nil)
	a.change(func(status *wire.Status) { status.Digest, status.Phase = "", wire.Waiting })
	if err := stopAll(politeTime); err != nil {
		return wire.Reply{Refusal: err.Error(), IsLasting: true}
	}
	missing, err := a.tree.update(update.Files)
	if err == nil && len(missing) == 0 {
		_ = os.Remove(a.waitedMark()) // there is usually none
		fmt.Println(wire.RestartedLine)
		err = a.start(update)
	}
	if err != nil {
		return wire.Reply{Refusal: err.Error()}
	}
	return wire.Reply{Missing: missing}
}

// start takes nil for the files that the container has come with.
func (a *application) start(update *wire.Update) error {
	process, err := a.children.start(a.command, os.Environ(), os.Stdin, os.Stdout, os.Stderr)
	if err != nil {
		return err
	}
	a.process.Store(process)
	a.change(func(status *wire.Status) {
		status.Starts, status.Phase, status.Unready, status.ExitCode = status.Starts+1, wire.Running, "", 0
		status.IsLate = false
		if update != nil {
			status.Digest, status.Phase = update.Digest, wire.Starting
		}
	})
	go a.follow(process, update, a.ports)
	return nil
}

// follow ends the container with its process, as it would without the helper.
// The exception is a process that new files have kept from starting: a container that backs off could not be given the fix.
func (a *application) follow(process *child, update *wire.Update, ports []int) {
	ifCurrent := func(edit func(*wire.Status)) {
		a.change(func(status *wire.Status) {
			if a.process.Load() == process {
				edit(status)
			}
		})
	}
	hasStarted := true
	if update != nil {
		prober := prober{children: a.children, process: process, report: ifCurrent}
		hasStarted = prober.awaitReady(*update, ports)
	}
	if hasStarted {
		ifCurrent(func(status *wire.Status) { status.Phase, status.Unready = wire.Running, "" })
	}
	<-process.ended

	a.turn.Lock()
	defer a.turn.Unlock()
	if a.process.Load() != process {
		return
	}
	if hasStarted || a.now().IsDisturbed {
		os.Exit(process.exitCode) //nolint:gocritic // no update may begin in a container that is ending
	}
	_ = stopAll(0) // the next update tries again, and reports it
	fmt.Println(wire.EndedLine)
	ifCurrent(func(status *wire.Status) { status.Phase, status.ExitCode = wire.Ended, process.exitCode })
}
