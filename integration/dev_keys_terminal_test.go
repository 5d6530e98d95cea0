//go:build integration && linux

package integration

import (
	"os"
	"testing"
)

func TestAPickIsTypedOnATerminal(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("verify.yaml", pickConfig)
	run, keyboard := p.inTerminal("dev")
	run.awaits(`round 1:`)
	must(keyboard.WriteString("/qr"))
	run.awaits(`\x1b\[K/qr`)
	must(keyboard.WriteString("\x1b"))
	run.awaits(`/qr\r\x1b\[K\r\n`)
	must(keyboard.WriteString("/wx\x7fe"))
	run.awaits(`/wx\r\x1b\[K/w\r\x1b\[K/we`)
	must(keyboard.WriteString("\r"))
	run.awaits(`round 2:.*1 of 2 run, only /we\), after /we`)
	must(keyboard.WriteString("q"))
	run.finishes(0)
}
