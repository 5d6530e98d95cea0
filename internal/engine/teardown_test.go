package engine

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

func TestATeardownStepGetsABoundedTimeAfterAStop(t *testing.T) {
	for name, c := range map[string]struct {
		patience, takes time.Duration
		isStopped       bool
		want            result.Outcome
		says            string
	}{
		"slow, with no stop": {patience: k8sjob.DefaultPatience, takes: 5 * time.Minute, want: result.Passed, says: "still running"},
		"quick after a stop": {patience: time.Second, takes: 15 * time.Second, isStopped: true, want: result.Passed, says: "gets 20s"},
		"hangs after a stop": {patience: k8sjob.DefaultPatience, takes: time.Hour, isStopped: true, want: result.Error, says: "gets 20s"},
		"with more patience": {patience: 10 * time.Minute, takes: 5 * time.Minute, isStopped: true, want: result.Passed, says: "gets 10m"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				stopped, said := make(chan struct{}), make(chan string, 2)
				if c.isStopped {
					close(stopped)
				}
				r := &round{session: &Session{env: &Env{options: EnvOptions{Patience: c.patience}}}, stopped: stopped}
				step := r.asTeardown(func(ctx context.Context, _ *runner.Scope) result.Verdict {
					select {
					case <-time.After(c.takes):
						return result.Verdict{Outcome: result.Passed}
					case <-ctx.Done():
						return result.Verdict{Outcome: result.Cancelled}
					}
				})

				verdict := step(t.Context(), &runner.Scope{Emit: func(e result.Event) { said <- e.Text }})

				if first := <-said; verdict.Outcome != c.want || !strings.Contains(first, c.says) {
					t.Errorf("got %s after %q, want %s after %q", verdict.Outcome, first, c.want, c.says)
				}
			})
		})
	}
}
