package patience

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Outliving returns a context that ends some time after its parent: afterTimeout if
// that ran out of time, and afterStop if it was stopped, when someone is waiting.
func Outliving(parent context.Context, afterStop, afterTimeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	release := context.AfterFunc(parent, func() {
		grace := afterStop
		if errors.Is(parent.Err(), context.DeadlineExceeded) {
			grace = afterTimeout
		}
		select {
		case <-time.After(grace):
			cancel(fmt.Errorf("it did not finish within %s after the run was stopped", grace))
		case <-ctx.Done():
		}
	})
	return ctx, func() { release(); cancel(nil) }
}
