package engine

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

const (
	// slowTeardown is how long a teardown step may take before the user is told of it.
	slowTeardown = 10 * time.Second
	// removalGrace is what a removal gets beyond the patience, once the run has been stopped. It ends a helm that hangs.
	removalGrace = 2 * time.Minute
)

func (r *round) patience() time.Duration { return r.session.env.options.Patience }

// teardownGrace is the time that each teardown step gets once the run has been stopped. A user who has raised --patience gets that.
func teardownGrace(patience time.Duration) time.Duration {
	if patience > k8sjob.DefaultPatience {
		return patience
	}
	return 20 * time.Second
}

// asTeardown says when a step is slow, and ends one that takes too long after a signal, so that the clean-up still follows.
func (r *round) asTeardown(step attemptFunc) attemptFunc {
	return func(ctx context.Context, scope *runner.Scope) result.Verdict {
		grace := teardownGrace(r.patience())
		slow := time.AfterFunc(slowTeardown, safe.Func(ctx, func() { scope.Emit.Progressf("still running; the clean-up comes after it") }))
		defer slow.Stop()
		ctx, release := r.limitAfterStop(ctx, grace, func() { scope.Emit.Progressf("the run has been stopped, so this step gets %s", grace) })
		defer release()

		verdict := step(ctx, scope)
		if verdict.Outcome == result.Cancelled && ctx.Err() != nil {
			verdict.Outcome, verdict.Diagnosis = result.Error, diag.StageFailed(diag.Step, context.Cause(ctx).Error())
			verdict.Diagnosis.Fix = "Remove what the step has left by hand. To give it more time, raise --patience."
		}
		return verdict
	}
}

// limitAfterStop gives work that outlasts a stop a context which ends grace after that stop, or after now if that is later.
// It calls announce when the grace begins.
func (r *round) limitAfterStop(ctx context.Context, grace time.Duration, announce func()) (limited context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(safe.Func(ctx, func() {
		select {
		case <-r.stopped:
			announce()
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(grace):
			cancel(fmt.Errorf("it did not finish within %s after the run was stopped", grace))
		case <-ctx.Done():
		}
	}))
	return ctx, func() {
		cancel(nil)
		watching.Wait()
	}
}
