//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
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

// KillCommand is how a person ends the group of that process.
func KillCommand(pid int) string { return fmt.Sprintf("kill -KILL -- -%d", pid) }

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
