package memo

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestLatestSharesOnlyAReadThatBeganAfterTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			latest  Latest[string, int32]
			reads   atomic.Int32
			callers sync.WaitGroup
		)
		// The clock is synctest's, so nothing really sleeps.
		wantRead := func(want int32) {
			got, err := latest.Get(t.Context(), "key", func(context.Context) (int32, error) {
				defer time.Sleep(time.Minute)
				return reads.Add(1), nil
			})
			if got != want || err != nil {
				t.Errorf("got read %d and %v, want read %d", got, err, want)
			}
		}
		callers.Go(func() { wantRead(1) })
		time.Sleep(time.Second)
		for range 10 {
			callers.Go(func() { wantRead(2) })
		}
		callers.Wait()
		wantRead(3)
	})
}
