package plan

import (
	"context"
	"errors"

	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor/warm"
	"github.com/verify/verify/internal/stage/live"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// verdictOf is that of a task which returned err. If that says a short cut has not worked, the task is cancelled,
// and the round is run again without that short cut.
func verdictOf(ctx context.Context, task work.Task, stage diag.Stage, err error) result.Verdict {
	if stale, isStale := errors.AsType[*warm.StaleImageError](err); isStale {
		err = task.Live.Rebuild(stale.Err, stale.IsLasting, stale.Artifact)
	}
	if ctx.Err() != nil || !runsAgain(err) {
		return fault.Verdict(ctx, stage, err)
	}
	if rebuild, needsBuild := errors.AsType[*live.RebuildError](err); needsBuild {
		for _, name := range rebuild.Artifacts {
			klog.FromContext(ctx).V(2).Info("Rebuilding", "image", name, "why", err)
			task.Outdate(buildID(name))
		}
		task.Sink().Progressf("%v, so the round is run again with a new image", err)
	} else {
		task.Sink().Progressf("%v", err)
	}
	task.Outdate(task.ID)
	task.IsVoid.Store(true)
	return result.Verdict{Outcome: result.Cancelled}
}

func runsAgain(err error) bool {
	_, needsBuild := errors.AsType[*live.RebuildError](err)
	return needsBuild || errors.Is(err, live.ErrVoid)
}
