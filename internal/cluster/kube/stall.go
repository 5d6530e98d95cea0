package kube

import (
	"context"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/safe"
)

// stallTimer reports a call's latest error once it has gone on for StallNotice,
// even in the middle of a request that hangs.
type stallTimer struct {
	mu      sync.Mutex
	timer   *time.Timer
	latest  error
	stopped bool
}

func newStallTimer(ctx context.Context, report func(error)) *stallTimer {
	s := &stallTimer{latest: errNoAnswer}
	s.timer = time.AfterFunc(StallNotice, safe.Func(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if report != nil && !s.stopped {
			report(s.latest)
		}
	}))
	return s
}

func (s *stallTimer) note(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = err
}

// stop returns once no report can be made any more.
func (s *stallTimer) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.timer.Stop()
}
