//go:build linux

package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// politeTime is what the old process gets to end by itself after SIGTERM. A pod's grace period would make every save wait.
	politeTime = 100 * time.Millisecond
	// killLimit ends the wait for a process that not even SIGKILL ends.
	killLimit = 5 * time.Second
	// killedBy plus a signal's number is the exit code of a process that this signal has ended.
	killedBy = 128
)

// children starts processes and collects their exits. As the container's first process, it also collects those of orphans.
type children struct {
	mu      sync.Mutex
	waiting map[int]*child
}

type child struct {
	pid int
	// exitCode is set before ended is closed.
	exitCode int
	ended    chan struct{}
}

func newChildren() *children {
	c := &children{waiting: map[int]*child{}}
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	go func() {
		for range exits {
			c.collect()
		}
	}()
	return c
}

func (c *children) collect() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if pid <= 0 {
			return
		}
		ended := c.waiting[pid]
		if ended == nil {
			continue
		}
		ended.exitCode = status.ExitStatus()
		if status.Signaled() {
			ended.exitCode = killedBy + int(status.Signal())
		}
		delete(c.waiting, pid)
		close(ended.ended)
	}
}

// start takes the process's stdin, stdout and stderr.
func (c *children) start(command, env []string, streams ...*os.File) (*child, error) {
	if len(command) == 0 {
		return nil, errors.New("the container has no command")
	}
	program, err := exec.LookPath(command[0])
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	process, err := os.StartProcess(program, command, &os.ProcAttr{Env: env, Files: streams})
	if err != nil {
		return nil, err
	}
	started := &child{pid: process.Pid, ended: make(chan struct{})}
	c.waiting[process.Pid] = started
	return started, process.Release()
}

func (c *child) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

func (c *child) signal(sent syscall.Signal) {
	if !c.hasEnded() {
		_ = syscall.Kill(c.pid, sent) // it may just have ended
	}
}

// stopAll returns once nothing that the helper has started, directly or not, is left. What came by `kubectl exec` stays.
func stopAll(patience time.Duration) error {
	asked := map[int]bool{}
	for began := time.Now(); ; time.Sleep(time.Millisecond) {
		left, err := descendants()
		if err != nil || len(left) == 0 {
			return err
		}
		if time.Since(began) > patience+killLimit {
			return errors.New("one of the old processes cannot be ended")
		}
		for _, pid := range left {
			// Either may find the process gone.
			if time.Since(began) >= patience {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !asked[pid] {
				_ = syscall.Kill(pid, syscall.SIGTERM)
			}
			asked[pid] = true
		}
	}
}

// descendants also lists those that wait to be collected, so that none can have left a child unseen.
func descendants() ([]int, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	childrenOf := map[int][]int{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := parentOf(pid)
			childrenOf[parent] = append(childrenOf[parent], pid)
		}
	}
	found := childrenOf[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, childrenOf[found[i]]...)
	}
	return found, nil
}

// parentOf is 0 for a process that has gone.
func parentOf(pid int) int {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The state and the parent follow the program's name, which may hold anything.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(fields[1])
	return parent
}
