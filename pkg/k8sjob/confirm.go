package k8sjob

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/pkg/result"
)

// confirm asks the API server directly for whatever the ruling may have missed:
// the feeds run independently, so one can be ahead of another.
func (run *jobRun) confirm(ctx context.Context, r *ruling, v view) error {
	if r.Outcome == result.Passed && !r.needsEvents {
		return nil
	}
	if r.Outcome != result.Passed {
		// The Job first: pods that are read later account for all that it counts.
		if _, err := run.lookUp(ctx); err != nil {
			return err
		}
		asked := time.Now()
		pods, err := run.podsOf(ctx, run.retry("list the Job's pods"), v.job)
		if err != nil {
			return err
		}
		run.tracker.seePodList(pods, asked)
	}
	return run.readEvents(ctx, run.tracker.view(), r.Outcome == result.Passed)
}

func (run *jobRun) readEvents(ctx context.Context, v view, passing bool) error {
	if len(v.pods) == 0 {
		return nil
	}
	var pods []types.UID
	for _, pod := range v.pods {
		pods = append(pods, pod.latest.UID)
	}
	events, err := kube.EventsAbout(ctx, run.client.CoreV1().Events(v.job.Namespace), run.retry("read the pod's Events"), pods)
	if apierrors.IsForbidden(err) {
		// A test must run without the right to read Events.
		if passing && canBeKilled(v.pods[0].latest, v.deciding) {
			run.sink.Warnf("without the right to list Events, it cannot be ruled out that a failed probe or hook stopped the test")
		}
		return nil
	} else if err != nil {
		return err
	}
	for _, event := range events {
		run.tracker.seeEvent(event)
	}
	return nil
}

func (r *Runner) podsOf(ctx context.Context, retry kube.Retry, job *batchv1.Job) ([]*corev1.Pod, error) {
	list, err := kube.Fetch(ctx, retry, func(ctx context.Context) (*corev1.PodList, error) {
		return r.client.CoreV1().Pods(job.Namespace).List(ctx, metav1.ListOptions{LabelSelector: batchv1.ControllerUidLabel + "=" + string(job.UID)})
	})
	if err != nil {
		return nil, err
	}
	var pods []*corev1.Pod
	for i := range list.Items {
		if belongsTo(&list.Items[i], job) {
			pods = append(pods, &list.Items[i])
		}
	}
	return pods, nil
}
