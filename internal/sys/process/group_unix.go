//go:build unix

package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolate gives the command a session of its own. Ctrl-C then reaches it only through
// us, and a read of the terminal fails instead of stopping it for ever.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
}

func askToStop(p *os.Process) { signalSession(p.Pid, syscall.SIGTERM) }

func kill(p *os.Process) { signalSession(p.Pid, syscall.SIGKILL) }

// signalSession also reaches the groups that programs such as timeout(1) make for their children.
func signalSession(id int, signal syscall.Signal) {
	for _, group := range append([]int{id}, otherGroups(id)...) {
		_ = syscall.Kill(-group, signal)
	}
}

// hasNoWriter reports whether every process has closed the other end of the pipe, even if there is more to read.
func hasNoWriter(pipe *os.File) bool {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return false
	}
	isHungUp := false
	_ = raw.Control(func(fd uintptr) { // it fails only for a closed file
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}} //nolint:gosec // a descriptor fits
		_, err := unix.Poll(polled, 0)
		for errors.Is(err, unix.EINTR) {
			_, err = unix.Poll(polled, 0)
		}
		isHungUp = polled[0].Revents&unix.POLLHUP != 0
	})
	return isHungUp
}

// KillCommand is how a person ends the group of that process.
func KillCommand(pid int) string { return fmt.Sprintf("kill -KILL -- -%d", pid) }

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
