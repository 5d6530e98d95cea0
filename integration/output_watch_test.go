//go:build integration

package integration

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// size is an offset for textFrom: that of whatever is written next.
func (o *output) size() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.data.Len()
}

// textFrom copies only the end of the output, so it stays cheap in a loop that runs for long.
func (o *output) textFrom(offset int) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.data.Bytes()[offset:])
}

// awaitText reports whether the text from that offset on comes to satisfy isEnough within the limit.
// It looks often, because rounds are timed by it.
func (o *output) awaitText(ctx context.Context, offset int, limit time.Duration, isEnough func(text string) bool) bool {
	examined := -1
	err := wait.PollUntilContextTimeout(ctx, 2*time.Millisecond, limit, true, func(context.Context) (bool, error) {
		size := o.size()
		isNew := size > examined
		examined = size
		return isNew && isEnough(o.textFrom(offset)), nil
	})
	return err == nil
}
