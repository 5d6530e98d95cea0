package runner

import (
	"context"

	"github.com/verify/verify/pkg/result"
)

// RunWithBrokenScheduler is Run for a valid graph, with a scheduler that panics at once.
func RunWithBrokenScheduler(ctx context.Context, tasks []Task) result.Run {
	ended, _ := runWith(ctx, tasks, Options{}, func(*run, context.Context) { panic("boom") })
	return ended
}
