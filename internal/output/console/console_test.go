package console

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/pkg/result"
)

func TestPiecesAreJoinedUnlessAnotherLineComesBetween(t *testing.T) {
	var out, diagnostics bytes.Buffer
	c := New(&out, &diagnostics, Options{}, func(err error) { t.Error(err) })
	for _, e := range []result.Event{
		{Source: "a", Text: "one ", Partial: true},
		{Source: "a", Text: "long ", Partial: true},
		{Source: "b", Instance: "2", Text: "other"},
		{Source: "a", Text: "line"},
	} {
		e.Kind = result.Log
		c.Event(e)
	}
	c.Event(result.Event{Kind: result.Warning, Task: "a", Text: "careful"})
	c.Close(nil)
	if out.String() != "[a] one long \n[b#2] other\n[a] line\n" || diagnostics.String() != "a: warning: careful\n" {
		t.Errorf("stdout %q, stderr %q", &out, &diagnostics)
	}
}

func TestAStalledReaderBlocksNoWriterAndLosesNothing(t *testing.T) {
	reader, writer := io.Pipe()
	s := newSpool(writer, func(err error) { t.Error(err) })
	sent, received := sha256.New(), sha256.New()
	for i := range 5000 {
		_, _ = fmt.Fprintf(io.MultiWriter(s, sent), "%d %s\n", i, strings.Repeat("x", 4000))
	}
	s.mu.Lock()
	if len(s.memory) > 2*spoolMemory {
		t.Errorf("%d bytes wait in memory", len(s.memory))
	}
	s.mu.Unlock()
	go func() { s.close(nil); _ = writer.Close() }()
	if _, err := io.Copy(received, reader); err != nil || !bytes.Equal(sent.Sum(nil), received.Sum(nil)) {
		t.Errorf("the output differs: %v", err)
	}
}

func TestABrokenStdoutIsReported(t *testing.T) {
	reader, writer := io.Pipe()
	_ = reader.Close()
	var got error
	c := New(writer, io.Discard, Options{}, func(err error) { got = err })
	c.Event(result.Event{Kind: result.Log})
	c.Close(nil)
	if !errors.Is(got, io.ErrClosedPipe) {
		t.Errorf("got %v", got)
	}
}

func TestSummary(t *testing.T) {
	task := func(name string, verdict result.Verdict) result.Task {
		return result.Task{Name: name, Role: result.Test, Verdict: verdict, Started: time.Now(), Duration: 1250 * time.Millisecond}
	}
	got := Summarize(result.Run{Duration: 61 * time.Second, Tasks: []result.Task{
		task("smoke", result.Verdict{Outcome: result.Passed, Flaky: true}),
		task("api", result.Verdict{Outcome: result.Failed, ExitCode: new(2), LastLines: []string{"a", "b"}, Diagnosis: &result.Diagnosis{
			Code: "exit-code", Cause: "it exited", Evidence: []string{"said so"}, Fix: "Mend it.",
		}}),
		{Name: "later", Role: result.Test, Verdict: result.Verdict{Outcome: result.Skipped}},
	}})
	want := `
FAILED api
  reason:     it exited
  exit code:  2
  evidence:   said so
  last lines: | a
              | b
  fix:        Mend it.

  passed   smoke  1.2s  flaky: an earlier attempt failed
  failed   api    1.2s  exit-code
  skipped  later  -

1 passed (1 flaky), 1 failed, 1 skipped in 1m1s
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
