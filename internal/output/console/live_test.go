package console

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/pkg/result"
)

// begin starts that many tests, of which the last is blocked.
func begin(sink result.Sink, count int) {
	planned := make([]result.Planned, count)
	for i := range planned {
		planned[i] = result.Planned{Name: fmt.Sprint("テスト-", i), Role: result.Test}
	}
	sink(result.Event{Kind: result.RunStarted, Planned: planned})
	for _, task := range planned {
		sink(result.Event{Kind: result.PhaseEntered, Task: task.Name, Phase: result.Pulling})
	}
	sink(result.Event{Kind: result.Blocked, Task: planned[count-1].Name, Diagnosis: &result.Diagnosis{State: result.MayHeal, Cause: "a Secret\r\x1b[2J is missing"}})
}

func TestTheBlockPutsWhatIsBlockedFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b board
		begin(b.note, 200)
		time.Sleep(2 * time.Second)
		b.note(result.Event{Kind: result.AttemptEnded, Task: "テスト-0"})
		b.note(result.Event{Kind: result.TaskEnded, Result: &result.Task{Role: result.Test, Verdict: result.Verdict{Outcome: result.Failed}}})
		want := []string{
			"  テスト-199  blocked      2.0s  a Secret␍␛[2J is missing",
			"  テスト-1    pulling      2.0s  ",
			"  and 197 pulling",
			"⠋ ─────────────── 1/200 tests, 1 not passed, 2.0s",
		}
		if diff := cmp.Diff(want, b.block(60, 10, false)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheBlockFitsEveryTerminalAndLeavesNoTrace(t *testing.T) {
	var b board
	begin(b.note, 200)
	for width := 1; width < 130; width += 7 {
		for height := 1; height < 60; height += 3 {
			var out bytes.Buffer
			s := &screen{out: &out, size: func() (int, int) { return width, height }, block: func(w, h int) []string { return b.block(w, h, true) }}
			_, _ = s.Write([]byte("log\n"))
			rows := strings.Split(ansi.Strip(out.String()), "\r\n")[1:]
			for _, row := range rows {
				if ansi.StringWidth(row) >= width || len(rows) > max(height/2, 2) {
					t.Fatalf("%d rows such as %q in %dx%d", len(rows), row, width, height)
				}
			}
			out.Reset()
			_, _ = s.Write([]byte("half a line"))
			if s.retire(); strings.TrimPrefix(out.String(), "\r\x1b[J") != "half a line" {
				t.Fatalf("got %q", &out)
			}
		}
	}
}

func TestAHeartbeatBreaksALongSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var diagnostics bytes.Buffer
		c := New(io.Discard, &diagnostics, Options{}, func(err error) { t.Error(err) })
		begin(c.Event, 2)
		time.Sleep(20 * time.Second)
		c.Event(result.Event{Kind: result.Log, Task: "テスト-0", Text: "alive"})
		time.Sleep(45 * time.Second)
		c.Event(result.Event{Kind: result.RunEnded})
		time.Sleep(time.Hour)
		c.Close(nil)
		const want = "verify: still going after 50.0s, with 0 of 2 tests done; テスト-1 is blocked (a Secret␍␛[2J is missing); テスト-0 is pulling\n"
		if _, beats, _ := strings.Cut(diagnostics.String(), "\n"); beats != want {
			t.Errorf("got %q", beats)
		}
	})
}
