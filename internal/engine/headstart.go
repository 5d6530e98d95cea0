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
	// over is closed once the last pending test has begun.
	over chan struct{}

	mu      sync.Mutex
	pending map[string]bool
}

func newHeadStart() *headStart {
	return &headStart{over: make(chan struct{}), pending: map[string]bool{}}
}

// grantTo comes before any task runs.
func (h *headStart) grantTo(task string) { h.pending[task] = true }

func (h *headStart) note(event result.Event) {
	hasBegun := event.Kind == result.Created || event.Kind == result.TaskEnded || event.Phase == result.Running
	if !hasBegun {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.pending[event.Task] {
		return
	}
	delete(h.pending, event.Task)
	if len(h.pending) == 0 {
		close(h.over)
	}
}

func (h *headStart) isOver() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.pending) == 0
}

type attemptFunc = func(context.Context, *runner.Scope) result.Verdict

func (h *headStart) delay(run attemptFunc) attemptFunc {
	return func(ctx context.Context, scope *runner.Scope) result.Verdict {
		if !h.isOver() {
			select {
			case <-h.over:
			case <-time.After(longestHeadStart):
			case <-ctx.Done():
			}
		}
		return run(ctx, scope)
	}
}
