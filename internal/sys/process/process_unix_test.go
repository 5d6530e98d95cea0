//go:build unix

package process_test

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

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

// heldWriter holds its first write up for longer than output is awaited from an escaped process.
type heldWriter struct{ text strings.Builder }

func (w *heldWriter) Write(data []byte) (int, error) {
	if w.text.Len() == 0 {
		time.Sleep(3 * time.Second)
	}
	return w.text.Write(data)
}

func TestASlowReaderLosesNothingAndInventsNoEscape(t *testing.T) {
	t.Parallel()
	var stdout, stderr heldWriter
	const script = "echo; echo >&2; sleep 0.2; echo out; echo err >&2"
	exit, err := process.Command{Args: []string{"sh", "-c", script}, Stdout: &stdout, Output: &stderr}.Run(t.Context())
	if err != nil || exit != (process.Exit{}) || stdout.text.String() != "\nout\n" || stderr.text.String() != "\nerr\n" {
		t.Errorf("got %+v, %v, %q and %q", exit, err, stdout.text.String(), stderr.text.String())
	}
}

func TestAProcessThatEscapesIsNoticed(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("needs setsid")
	}
	var output strings.Builder
	const script = `setsid sh -c 'echo $$; touch escaped; exec sleep 600' & until [ -e escaped ]; do sleep 0.05; done`
	exit, err := process.Command{Args: []string{"sh", "-c", script}, Dir: t.TempDir(), Output: &output}.Run(t.Context())
	if err != nil || !exit.Escaped {
		t.Errorf("got %+v, %v", exit, err)
	}
	pid, err := strconv.Atoi(strings.TrimSpace(output.String()))
	if err != nil {
		t.Fatal(err)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}

func TestNothingStartsOnceTheContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	command := process.Command{Args: []string{"true"}, Output: io.Discard, Started: func(int) { t.Error("it was started") }}
	if exit, err := command.Run(ctx); err != nil || !exit.Stopped || exit.Code == 0 {
		t.Errorf("got %+v, %v", exit, err)
	}
}
