//go:build integration && linux

package integration

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// inTerminal gives the binary a terminal of 60 columns, and wants that left as it was found.
func (p *project) inTerminal(args ...string) (run *process, keyboard *os.File) {
	keyboard, terminal, err := pty.Open()
	p.check(err)
	p.check(pty.Setsize(keyboard, &pty.Winsize{Cols: 60, Rows: 24}))
	mode := func() unix.Termios { return *must(unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)) }
	before := mode()
	run = p.command(args...)
	run.cmd.Stdin, run.cmd.Stdout, run.cmd.Stderr = terminal, terminal, terminal
	run.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	copied := make(chan struct{})
	go func() { defer close(copied); _, _ = io.Copy(&run.stdout, keyboard) }()
	p.Cleanup(func() {
		if mode() != before {
			p.Error("the terminal's mode has changed")
		}
		_ = terminal.Close()
		<-copied
		if text := run.all(); strings.LastIndex(text, "\x1b[?7l") > strings.LastIndex(text, "\r\x1b[J") {
			p.Error("the live view is still on the screen")
		}
		_ = keyboard.Close()
	})
	return run.launch(), keyboard
}

func TestTheLiveViewAndItsKeys(t *testing.T) {
	p := newProject(t)
	p.tests(entry("bad", "echo why; exit 1") + "- {name: stuck, container: {command: ['true'], envFrom: [{configMapRef: {name: late}}]}}")
	run, keyboard := p.inTerminal("dev")
	run.awaits(`stuck .*blocked .*ConfigMap`).awaits(`1/2 tests`)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: late}}")
	run.awaits(`round 1:`).says(`╭ .*\x1b\[31mFAILED`, `│ .*last lines: .*why`)
	must(keyboard.WriteString("f"))
	run.awaits(`round 2:.*1 of 2 run`)
	must(keyboard.WriteString("q"))
	run.finishes(1)
}

func TestTheTerminalIsRestoredOnAHastyQuit(t *testing.T) {
	p := newProject(t)
	p.env = []string{"NO_COLOR=1", "PATH=" + os.Getenv("PATH")}
	p.tests(`- {name: a, host: {command: [sh, -c, 'trap "" TERM; printf "\033[31mred\n"; sleep 3']}}`)
	run, keyboard := p.inTerminal("dev")
	run.awaits(`a +running.*red`)
	must(keyboard.WriteString("\x03"))
	run.awaits("stopping and cleaning up")
	must(keyboard.WriteString("\x03"))
	run.exits(130).never(`\x1b\[[0-9;]*m`)
}
