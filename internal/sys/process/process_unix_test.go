//go:build unix

package process_test

import (
	"errors"
	"io"
	"strings"
	"syscall"
	"testing"

	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/internal/sys/safe"
)

type explosiveWriter struct{}

func (explosiveWriter) Write([]byte) (int, error) { panic("boom") }

func TestAWriterThatPanicsEndsTheCommandAndPanicsInTheCaller(t *testing.T) {
	for name, command := range map[string]process.Command{
		"Output": {Output: explosiveWriter{}},
		"Stdout": {Output: io.Discard, Stdout: explosiveWriter{}},
	} {
		var pid int
		command.Args = []string{"sh", "-c", "echo hello; exec sleep 600"}
		command.Started = func(started int) { pid = started }
		p := safe.Catch(func() { _, _ = command.Run(t.Context()) })
		if p == nil || p.Value != "boom" || !strings.Contains(p.Stack, "explosiveWriter") {
			t.Errorf("%s: got %+v", name, p)
		}
		if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) {
			t.Errorf("%s: the process is still there: %v", name, err)
		}
	}
}
