package process

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

// askToStop ends the process tree, which can be found only while its root lives.
func askToStop(p *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
}

func kill(p *os.Process) { _ = p.Kill() }

// hasNoWriter cannot tell here.
func hasNoWriter(*os.File) bool { return false }

func isSessionAlive(int) bool { return false }

// KillCommand is how a person ends that process and its children.
func KillCommand(pid int) string { return fmt.Sprintf("taskkill /T /F /PID %d", pid) }

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
