package k8sjob

import (
	"context"
	"sync"
	"time"

	"github.com/verify/verify/pkg/result"
)

// maxStarting bounds the Jobs that are on their way to running. A node that is handed
// hundreds of pods at once takes twice as long for each. Any number may run, pull or be blocked.
const maxStarting = 50

// longestTurn keeps Jobs that are slow to start, such as with a long init container, from holding up the rest.
const longestTurn = 30 * time.Second

// awaitTurn returns the function that ends the turn, which may be called again. It is nil if ctx ended first.
func (r *Runner) awaitTurn(ctx context.Context, sink result.Sink) (end func()) {
	select {
	case r.starting <- struct{}{}:
	default:
		sink.Enter(result.Queued)
		select {
		case r.starting <- struct{}{}:
		case <-ctx.Done():
			return nil
		}
	}
	return sync.OnceFunc(func() { <-r.starting })
}
