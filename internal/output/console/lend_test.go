package console

import (
	"bytes"
	"testing"
	"testing/synctest"

	"github.com/verify/verify/pkg/result"
)

func TestOutputWaitsWhileTheTerminalIsLent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stdout, stderr bytes.Buffer
		c := New(&stdout, &stderr, Options{Logs: FailedLogs}, func(err error) { t.Error(err) })
		want := func(when, out, err string) {
			if stdout.String() != out || stderr.String() != err {
				t.Errorf("%s: stdout is %q and stderr %q", when, &stdout, &stderr)
			}
		}
		c.Event(result.Event{Kind: result.Log, Task: "api", Source: "api", Text: "why"})
		c.Event(result.Event{Kind: result.Log, Task: "other", Source: "other", Text: "fine"})

		giveBack := c.Lend(t.Context(), "api")
		want("before the shell", "[api] why\n", "")
		result.Sink(c.Event).Progressf("meanwhile")
		synctest.Wait()
		want("during it", "[api] why\n", "")
		giveBack()
		c.Close(nil)
		want("after it", "[api] why\n", "verify: meanwhile\n")
	})
}
