package objects

import (
	"context"
	"errors"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/source/manifest"
)

// replace is for an object that an earlier round created.
func (o Owner) replace(ctx context.Context, r Ref, old, object manifest.Object, why string) error {
	o.Sink.Progressf("replacing %s, which %s", r, why)
	if err := o.Delete(ctx, r, old); err != nil {
		return err
	}
	return o.create(ctx, r, object, false)
}

// isSpent reports whether a Job or Pod has failed, or a Pod has read older config, which no update would mend.
func isSpent(r Ref, old, object manifest.Object) bool {
	switch {
	case r.Is("", "Pod"):
		return field(old, "status", "phase") == string(corev1.PodFailed) ||
			old.GetAnnotations()[manifest.StampAnnotation] != object.GetAnnotations()[manifest.StampAnnotation]
	case r.Is("batch", "Job"):
		job, err := As[batchv1.Job](old)
		return err == nil && slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobFailed || c.Type == batchv1.JobFailureTarget)
		})
	}
	return false
}

// needsReplacing reports whether an update was refused as one, of a kind that takes no data with it.
func needsReplacing(r Ref, err error) bool {
	holdsData := slices.Contains([]string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition"}, r.Kind())
	return !holdsData && apierrors.IsInvalid(err) && slices.ContainsFunc([]string{"immutable", "may not change", "Forbidden: updates to"}, func(words string) bool {
		return strings.Contains(errors.Unwrap(err).Error(), words)
	})
}
