package ready

import (
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/verify/verify/internal/cluster/endings"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

// followExpiring records the end of a Job that the wait has found, and that its TTL may remove between two looks.
func (w *wait) followExpiring(ctx context.Context, r objects.Ref, object manifest.Object) error {
	if !objects.Expires(object) || w.watching() {
		return nil
	}
	job, err := objects.As[batchv1.Job](object)
	if err != nil {
		return err
	}
	record := w.Endings.Of(r.Target())
	if record != nil {
		if known, _ := record.Job(); known != nil && known.UID != job.UID {
			record = nil
		}
	}
	if record == nil {
		record = w.Endings.Follow(ctx, r.Target(), time.Time{})
	}
	record.Note(job)
	w.seenExpiring[r.Target()] = true
	return nil
}

// expired lists the records of the Jobs that r would pick, had they not been removed.
func (w *wait) expired(r objects.Ref, found []manifest.Object) []*endings.Record {
	selector, err := labels.Parse(r.Selector)
	if !r.Is("batch", "Job") || err != nil {
		return nil
	}
	return slices.DeleteFunc(w.Endings.All(), func(record *endings.Record) bool {
		job, _ := record.Job()
		exists := slices.ContainsFunc(found, func(object manifest.Object) bool { return object.GetName() == record.Name })
		if job == nil || exists || record.Namespace != r.Namespace {
			return true
		}
		if r.Name != "" {
			return record.Name != r.Name
		}
		// A Job of an earlier round may have the same labels.
		return !w.seenExpiring[record.Target] || !selector.Matches(labels.Set(job.Labels))
	})
}

// lookAtExpired judges a removed Job by the last state that was seen of it. It returns nil if that is as awaited.
func (w *wait) lookAtExpired(ctx context.Context, r objects.Ref, record *endings.Record) (*pending, error) {
	job, isGone := record.Job()
	object, err := objects.Untyped(job, r.GroupVersionKind)
	if err != nil {
		return nil, err
	}
	one := r.One(object)
	unready, err := w.Check(ctx, w.Client, one, object)
	if unready == nil {
		return nil, err
	}
	judged := judgeRemoval(*unready, isGone)
	judged.Name = one.String()
	return &pending{Unready: judged, ref: one}, nil
}

// judgeRemoval is given what a removed Job still lacked when it was last seen. isFinal says that no later state is on its way.
func judgeRemoval(last diag.Unready, isFinal bool) diag.Unready {
	if last.Failed {
		return last
	}
	status := "it was removed before it was seen to reach the awaited state (" + last.Status + ")"
	return diag.Unready{Status: status, Failed: isFinal, Degraded: !isFinal}
}
