package oldpods

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// setPaused takes true, or null to remove the field. The UID keeps it from changing another Deployment of that name.
func setPaused(ctx context.Context, c objects.Client, r objects.Ref, live manifest.Object, value string) (manifest.Object, error) {
	patch := fmt.Appendf(nil, `{"metadata": {"uid": %q}, "spec": {"paused": %s}}`, live.GetUID(), value)
	return c.Patch(ctx, r, fieldManager, types.MergePatchType, patch)
}

// isPausedByUs tells that from a pause which the user wants. It also knows the pause of a loop that was killed.
func isPausedByUs(live manifest.Object) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(write metav1.ManagedFieldsEntry) bool {
		return write.Manager == fieldManager && write.FieldsV1 != nil && bytes.Contains(write.FieldsV1.GetRawBytes(), []byte(`"f:paused"`))
	})
}

// resume returns once the controller has seen that the pause is over. Until then it would scale the old ReplicaSet up again.
func resume(ctx context.Context, c objects.Client, r objects.Ref, live manifest.Object) error {
	if !isPausedByUs(live) {
		return nil
	}
	if _, err := setPaused(ctx, c, r, live, "null"); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, controllerPatience)
	defer cancel()
	awaitObserved(ctx, c, r, live.GetGeneration())
	return nil
}

// resumeIfLeft is for a write that has failed or been cancelled, and so has not ended the pause.
func resumeIfLeft(ctx context.Context, c objects.Client, r objects.Ref) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoLimit)
	defer cancel()
	found, err := c.Find(ctx, r)
	if len(found) > 0 {
		err = resume(ctx, c, r, found[0])
	}
	if err != nil {
		c.Sink.Warnf("%s may have been left paused, which `kubectl rollout resume` undoes: %v", r, err)
	}
}
