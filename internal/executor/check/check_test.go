package check

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

func TestASlowFirstTryIsJudgedAndNotCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock := &Clock{Within: time.Second, sink: func(result.Event) {}}
		verdict, err := clock.Poll(t.Context(), func(ctx context.Context) (Try, error) {
			if !kube.Sleep(ctx, 3*time.Second) {
				return Try{Found: &diag.Check{Trouble: diag.CheckNotMade, Finding: "no reply"}}, nil
			}
			return Try{Found: &diag.Check{Trouble: diag.CheckUnmet, Finding: "got 404"}}, nil
		})
		if err != nil || verdict.Outcome != result.Failed {
			t.Errorf("got %+v and %v", verdict, err)
		}
	})
}
