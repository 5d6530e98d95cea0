package ready

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// lookAtPods tells of the crashes and the slow old pods of what is not ready. Its error is that of a crash which ends the wait.
// Without the right to list pods, there is just less to tell.
func (w *wait) lookAtPods(ctx context.Context, waiting []pending) error {
	for _, p := range waiting {
		// Until the controller has seen the change, its current pods are the old ones, which may well be broken.
		if p.object == nil || objects.IsStale(p.object) {
			continue
		}
		w.slowStops.NoteRollout(ctx, w.Client, p.ref, p.object)
		if err := w.lookForCrashes(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

func (w *wait) lookForCrashes(ctx context.Context, p pending) error {
	// With the strategy Recreate, the old revision counts as the current one until its pods have gone.
	updated, _, _ := unstructured.NestedInt64(p.object.Object, "status", "updatedReplicas")
	if p.ref.Is("apps", "Deployment") && updated == 0 {
		return nil
	}
	pods, _ := w.PodsOf(ctx, p.ref, p.object)
	if p.Service {
		pods, _ = w.Selected(ctx, p.ref, p.object)
	}
	// A wait that the user has asked for may be one for a restart.
	if !w.AsDeployed || w.Tolerant {
		ShowCrashes(ctx, w.Client, pods)
		return nil
	}
	return JudgeCrashes(ctx, w.Client, p.Name, pods)
}

// isUpgradedSince reports whether Helm has written an object at that time or later.
func isUpgradedSince(object manifest.Object, since time.Time) bool {
	return slices.ContainsFunc(object.GetManagedFields(), func(write metav1.ManagedFieldsEntry) bool {
		return write.Manager == "helm" && write.Time != nil && !write.Time.Time.Before(since)
	})
}
