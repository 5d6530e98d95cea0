package k8sjob

import (
	"context"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/owner/marks"
)

// beat shows other machines that the run is alive, on one of its Jobs. Without the right to patch, it does not.
func (r *Runner) beat(ctx context.Context, o *observer) {
	// Cut off from the server for longer than this, a run has given up.
	lease := 2*r.options.Patience + 3*time.Minute
	for count := 1; kube.Sleep(ctx, marks.HeartbeatPeriod); count++ {
		job := oldestJob(o)
		if job == nil {
			continue
		}
		patch := fmt.Sprintf(`{"metadata":{"uid":%q,"annotations":{%q:%q}}}`, job.UID, marks.HeartbeatAnnotation, marks.Heartbeat(count, lease))
		err := kube.Retry{}.Do(ctx, func(ctx context.Context) error {
			_, err := r.client.BatchV1().Jobs(job.Namespace).Patch(ctx, job.Name, types.MergePatchType, []byte(patch),
				metav1.PatchOptions{FieldManager: marks.HeartbeatManager})
			return err
		})
		if apierrors.IsForbidden(err) && count == 1 {
			return
		}
	}
}

func oldestJob(o *observer) *batchv1.Job {
	var oldest *batchv1.Job
	for _, t := range o.allTrackers() {
		if v := t.view(); v.job != nil && !v.jobGone && (oldest == nil || v.job.CreationTimestamp.Before(&oldest.CreationTimestamp)) {
			oldest = v.job
		}
	}
	return oldest
}
