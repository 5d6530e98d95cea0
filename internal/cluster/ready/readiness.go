package ready

import (
	"context"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

// readiness reads what the rules in judge.go and rollout.go need.
// It holds when a rollout has finished, a Job has completed, a Service
// has endpoints, or any other object is current.
func (w *wait) readiness(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	switch {
	case r.Is("batch", "Job"):
		return judgeJob(object)
	case r.Is("", "Pod"):
		return judgePod(object)
	case r.Is("", "Service"):
		return w.serviceReadiness(ctx, r, object)
	case r.Is("", "PersistentVolumeClaim"):
		return nil, nil // many bind only once a pod uses them, and that pod is waited for
	}
	return Current(ctx, c, r, object)
}

// Current holds when an object's status has caught up with its spec, and any rollout has finished.
func Current(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	if !r.RollsOut() {
		return judgeByKind(object)
	}
	state, err := rolloutOf(object)
	if err != nil {
		return nil, err
	}
	if !state.dependsOnPods() {
		return state.judge(nil), nil
	}
	older, err := c.OlderPods(ctx, r, object)
	if err != nil {
		return nil, err
	}
	if len(older) == 0 {
		return state.judge(nil), nil
	}
	return state.judge(older[0]), nil
}
