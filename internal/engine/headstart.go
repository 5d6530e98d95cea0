package engine

import (
	"context"
	"sync"
	"time"

	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// longestHeadStart bounds the wait for a test that is itself held up.
const longestHeadStart = time.Second

// headStart holds the other tests back until those that failed last time have been submitted.
type headStart struct {
	over chan struct{}

	mu      sync.Mutex
	pending map[string]bool
}

func (h *headStart) note(e result.Event) {
	if e.Kind != result.Created && e.Kind != result.TaskEnded && e.Phase != result.Running {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.pending[e.Task] {
		if delete(h.pending, e.Task); len(h.pending) == 0 {
			close(h.over)
		}
	}
}

func (h *headStart) delay(run func(context.Context, *runner.Scope) result.Verdict) func(context.Context, *runner.Scope) result.Verdict {
	return func(ctx context.Context, scope *runner.Scope) result.Verdict {
		select {
		case <-h.over:
		case <-time.After(longestHeadStart):
		case <-ctx.Done():
		}
		return run(ctx, scope)
	}
}
