package owner

import (
	"context"
	"errors"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// replace deletes an object of ours, and creates it anew.
func (o Owner) replace(ctx context.Context, r objects.Ref, live, wanted manifest.Object, why string) error {
	o.Sink.Progressf("replacing %s, which %s", r, why)
	if err := o.Delete(ctx, r, live); err != nil {
		return err
	}
	return o.create(ctx, r, wanted, o.SendApply)
}

// hasToRunAgain reports whether a Job or Pod has failed, or a Pod has read older config, which no update would mend.
func hasToRunAgain(r objects.Ref, live, wanted manifest.Object) bool {
	switch {
	case r.Is("", "Pod"):
		pod, err := objects.As[corev1.Pod](live)
		hasOlderConfig := live.GetAnnotations()[manifest.StampAnnotation] != wanted.GetAnnotations()[manifest.StampAnnotation]
		return hasOlderConfig || err == nil && pod.Status.Phase == corev1.PodFailed
	case r.Is("batch", "Job"):
		job, err := objects.As[batchv1.Job](live)
		return err == nil && slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobFailed || c.Type == batchv1.JobFailureTarget)
		})
	}
	return false
}

// needsReplacing reports whether an update was refused as one, of a kind that takes no data with it.
func needsReplacing(r objects.Ref, err error) bool {
	holdsData := slices.Contains([]string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition"}, r.Kind())
	refusal, isRefusal := errors.AsType[*apierrors.StatusError](err)
	if holdsData || !isRefusal || !apierrors.IsInvalid(refusal) {
		return false
	}
	// The API has no reason of its own for this, so the server's words have to do.
	return slices.ContainsFunc([]string{"immutable", "may not change", "Forbidden: updates to"}, func(words string) bool {
		return strings.Contains(refusal.Error(), words)
	})
}

// MayReplace reports whether this run, or this project's `verify deploy`, created that very object.
func (o Owner) MayReplace(live manifest.Object) bool {
	return o.Identity.Owns(live) || CreatedFor(UntilDeleted, live)
}
