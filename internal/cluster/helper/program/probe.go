//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

const (
	// leastPause is the time between two tries at first. It grows with the wait.
	leastPause = 5 * time.Millisecond
	// firstRandomPort begins the range from which a process gets a port if it asks for any.
	firstRandomPort = 32768
	// portPatience is how many times the grace a process without probes gets to open the ports of the one before it.
	portPatience = 3
)

// prober asks a new process what the kubelet would. The kubelet's own answer is about the old one for some seconds yet.
type prober struct {
	children *children
	process  *child
	// report edits the status, unless another process has taken over.
	report func(edit func(*wire.Status))
}

// awaitReady is false if the process ends first. ports are those that the process before it listened on.
func (p prober) awaitReady(update wire.Update, ports []int) bool {
	began := time.Now()
	if len(update.Probes) == 0 && !p.repeat(func() error { return seemsStarted(ports, time.Since(began), update.Grace) }) {
		return false
	}
	for _, probe := range slices.Concat(update.Probes, update.Neighbours) {
		hasPassed := p.repeat(func() error {
			err := p.try(probe)
			if probe.Limit > 0 && time.Since(began) > probe.Limit {
				p.report(func(status *wire.Status) { status.IsLate = true })
			}
			return err
		})
		if !hasPassed {
			return false
		}
	}
	return true
}

func (p prober) repeat(try func() error) bool {
	for began := time.Now(); ; {
		err := try()
		if err == nil {
			return !p.process.hasEnded()
		}
		p.report(func(status *wire.Status) { status.Unready = err.Error() })
		// A refused connection costs the process nothing, while any other try may be work for it.
		pause := max(leastPause, time.Since(began)/50)
		if !errors.Is(err, syscall.ECONNREFUSED) {
			pause = max(2*leastPause, time.Since(began)/10)
		}
		select {
		case <-p.process.ended:
			return false
		case <-time.After(min(pause, time.Second)):
		}
	}
}

// seemsStarted stands in for a probe. Kubernetes takes such a container for ready at once, but its pod takes a while to be routed to.
func seemsStarted(ports []int, age, grace time.Duration) error {
	open := listeningPorts()
	closed := slices.IndexFunc(ports, func(port int) bool { return !slices.Contains(open, port) })
	switch {
	case len(ports) == 0 && age < grace:
		return errors.New("it has only just started")
	case closed >= 0 && age < portPatience*grace:
		return fmt.Errorf("port %d: %w", ports[closed], syscall.ECONNREFUSED)
	}
	return nil
}

func listeningPorts() []int {
	const listening = "0A"
	var ports []int
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // a node may have no IPv6
		for line := range strings.Lines(string(text)) {
			fields := strings.Fields(line)
			if len(fields) < 4 || fields[3] != listening {
				continue
			}
			_, hexadecimal, _ := strings.Cut(fields[1], ":")
			if port, err := strconv.ParseInt(hexadecimal, 16, 32); err == nil && port < firstRandomPort {
				ports = append(ports, int(port))
			}
		}
	}
	return ports
}

func (p prober) try(probe wire.Probe) error {
	if len(probe.Command) > 0 {
		return p.tryCommand(probe)
	}
	return tryNetwork(probe)
}

func (p prober) tryCommand(probe wire.Probe) error {
	nothing, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { _ = nothing.Close() }()
	command, err := p.children.start(probe.Command, os.Environ(), nothing, nothing, nothing)
	if err != nil {
		return err
	}
	select {
	case <-command.ended:
	case <-time.After(probe.Timeout):
		command.signal(syscall.SIGKILL)
		return fmt.Errorf("its command takes more than %s", probe.Timeout)
	}
	if command.exitCode != 0 {
		return fmt.Errorf("its command exits with code %d", command.exitCode)
	}
	return nil
}
