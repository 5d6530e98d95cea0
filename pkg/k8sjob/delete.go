package k8sjob

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const (
	// finalizerGrace is how long the Job controller gets to release a deleted pod.
	finalizerGrace = 10 * time.Second
	// leastDeletePatience leaves time for that, whatever Options.Patience is.
	leastDeletePatience = finalizerGrace + 5*time.Second
	// controllerLag is how long after a Job's creation its first pod may still appear, though the Job has been deleted.
	controllerLag = 500 * time.Millisecond
)

// dispose removes or keeps the Job, and notes the result in the verdict.
func (run *jobRun) dispose(ctx context.Context, verdict *result.Verdict) {
	resource := run.resource(run.submitted)
	var err error
	if run.creation.MayExist && run.tracker.view().job == nil {
		err = safe.Call(func() error {
			_, err := run.lookUp(ctx)
			return err
		})
		if p := safe.As(err); p != nil {
			safe.Report(ctx, p)
		}
	}
	v := run.tracker.view()
	if run.creation.MayExist && v.job != nil && !v.jobGone && run.plan.keep.Keeps(verdict.Outcome) {
		verdict.Kept = append([]result.Resource{resource}, run.keptCompanions()...)
		return
	}
	companions := make(chan []result.Leftover, 1)
	go func() {
		defer close(companions)
		safe.Func(ctx, func() { companions <- run.removeCompanions(ctx) })()
	}()
	defer func() { verdict.Leftovers = append(verdict.Leftovers, <-companions...) }()
	if run.creation.MayExist && v.job != nil {
		err = run.deleteDespitePanic(ctx, v.job)
	}
	if err == nil && run.creation.Unanswered {
		run.sink.Warnf("a request to create %s was never answered, so it may yet appear; if it does: %s", resource, resource.Remove)
	}
	if err != nil {
		verdict.Leftovers = append(verdict.Leftovers, result.Leftover{Resource: resource, Cause: explainLeftover(err)})
	} else if run.announced {
		run.sink(result.Event{Kind: result.Released, Resource: &resource})
	}
}

// deleteDespitePanic starts over once after a panic, which may have struck with some pods still running.
func (run *jobRun) deleteDespitePanic(ctx context.Context, job *batchv1.Job) error {
	d := deletion{Runner: run.Runner, job: job, retry: run.retry("delete the Job"), tracker: run.tracker, sink: run.sink}
	d.firstPodDue = run.creation.FirstSent.Add(controllerLag)
	attempt := func() error { return d.run(ctx) }
	err := safe.Call(attempt)
	if p := safe.As(err); p != nil {
		safe.Report(ctx, p)
		return safe.Call(attempt)
	}
	return err
}

var errStillThere = errors.New("still there")

func explainLeftover(err error) string {
	if errors.Is(err, errStillThere) || safe.As(err) != nil {
		return err.Error()
	}
	return diag.Refused("confirm its deletion", err, diag.Siblings{}).Cause
}

// Delete force-deletes a Job and then its pods, and returns once they are gone.
// It goes by the Job's UID, so it never touches another of the same name.
func (r *Runner) Delete(ctx context.Context, job *batchv1.Job) error {
	if job.UID == "" {
		return fmt.Errorf("job %s has no UID", job.Name)
	}
	d := deletion{Runner: r, job: job, retry: kube.Retry{Patience: r.options.Patience}, tracker: newTracker(nil), sink: func(result.Event) {}}
	return safe.Call(func() error { return d.run(ctx) })
}

type deletion struct {
	*Runner
	job   *batchv1.Job
	retry kube.Retry
	// tracker, where a feed writes to it, saves requests and waiting.
	tracker *tracker
	sink    result.Sink
	// firstPodDue is when a Job that has had no pod can be taken to get none.
	firstPodDue time.Time
}

func (d *deletion) run(ctx context.Context) error {
	// The Job first, or its controller would replace the pods.
	err := d.retry.Do(ctx, func(ctx context.Context) error {
		return kube.UnlessGone(d.client.BatchV1().Jobs(d.job.Namespace).Delete(ctx, d.job.Name, deleteOptions(d.job.UID, 0)))
	})
	if err != nil {
		return err
	}
	if len(d.tracker.view().pods) == 0 {
		kube.Sleep(ctx, time.Until(d.firstPodDue))
	}
	began, told := time.Now(), false
	pods := presentPods(d.tracker.view())
	for pause := checkPeriod; ; pause = min(2*pause, 2*time.Second) {
		if err := d.deletePods(ctx, pods, time.Since(began) > finalizerGrace); err != nil {
			return err
		}
		d.awaitAbsence(ctx, pods, pause)
		// The one pod of a Job without retries is never replaced, once it has run.
		if v := d.tracker.view(); v.jobGone && isSingleShot(d.job) && len(v.pods) == 1 && v.pods[0].gone && v.pods[0].ended != nil && !isDisturbed(v.pods[0].ended) {
			return nil
		}
		// Listed afresh, since a lagging controller may have made another.
		if pods, err = d.podsOf(ctx, d.retry, d.job); err != nil {
			return err
		}
		remains, err := d.remains(ctx, pods)
		switch waited := time.Since(began); {
		case err != nil || remains == "":
			return err
		case waited > max(d.options.Patience, leastDeletePatience):
			return fmt.Errorf("%w after %s: %s", errStillThere, waited.Round(time.Second), remains)
		case waited > patience.SettleTime && !told:
			told = true
			d.sink.Progressf("waiting for the deletion of %s", remains)
		}
	}
}

func deleteOptions(uid types.UID, grace int64) metav1.DeleteOptions {
	options := kube.DeleteOptions(uid)
	options.GracePeriodSeconds = &grace
	return options
}

func presentPods(v view) []*corev1.Pod {
	var pods []*corev1.Pod
	for _, p := range v.pods {
		if !p.gone {
			pods = append(pods, p.latest)
		}
	}
	return pods
}

func (d *deletion) deletePods(ctx context.Context, pods []*corev1.Pod, overdue bool) error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, pod := range pods {
		group.Go(func() error {
			return safe.Call(func() error {
				return d.retry.Do(ctx, func(ctx context.Context) error { return kube.UnlessGone(d.deletePod(ctx, pod, overdue)) })
			})
		})
	}
	return group.Wait()
}

func (d *deletion) deletePod(ctx context.Context, pod *corev1.Pod, overdue bool) error {
	pods := d.client.CoreV1().Pods(pod.Namespace)
	if pod.DeletionGracePeriodSeconds == nil || *pod.DeletionGracePeriodSeconds > 0 {
		// Older kubelets read grace 0 as the pod's own period, 30 s by default, but honour 1.
		if mayStillRun(pod) {
			if err := pods.Delete(ctx, pod.Name, deleteOptions(pod.UID, 1)); err != nil {
				return err
			}
		}
		return pods.Delete(ctx, pod.Name, deleteOptions(pod.UID, 0))
	}
	if !overdue || !slices.Contains(pod.Finalizers, batchv1.JobTrackingFinalizer) {
		return nil
	}
	release := fmt.Sprintf(`{"metadata":{"uid":%q,"$deleteFromPrimitiveList/finalizers":[%q]}}`, pod.UID, batchv1.JobTrackingFinalizer)
	if _, err := pods.Patch(ctx, pod.Name, types.StrategicMergePatchType, []byte(release), metav1.PatchOptions{}); kube.Transient(err) {
		return err
	}
	// Without the right to patch, the controller may still get to it.
	return nil
}

func mayStillRun(pod *corev1.Pod) bool {
	statuses := allStatuses(pod)
	return pod.Spec.NodeName != "" && !isOver(pod) &&
		(len(statuses) == 0 || slices.ContainsFunc(statuses, func(s corev1.ContainerStatus) bool { return s.State.Terminated == nil }))
}

// awaitAbsence returns when the feeds show the Job and those pods gone, or after pause.
func (d *deletion) awaitAbsence(ctx context.Context, pods []*corev1.Pod, pause time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, pause)
	defer cancel()
	for {
		v := d.tracker.view()
		if v.jobGone && !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
			return !slices.ContainsFunc(v.pods, func(p podHistory) bool { return p.gone && p.latest.UID == pod.UID })
		}) {
			return
		}
		select {
		case <-d.tracker.changed:
		case <-ctx.Done():
			return
		}
	}
}

// remains describes what is left, given the pods that are. It is empty if nothing is.
func (d *deletion) remains(ctx context.Context, pods []*corev1.Pod) (string, error) {
	var left []string
	describe := func(kind string, object metav1.Object) {
		entry := kind + " " + object.GetName()
		if finalizers := object.GetFinalizers(); len(finalizers) > 0 {
			entry += " (held by finalizer " + strings.Join(finalizers, ", ") + ")"
		}
		left = append(left, entry)
	}
	if !d.tracker.view().jobGone {
		job, err := kube.Fetch(ctx, d.retry, func(ctx context.Context) (*batchv1.Job, error) {
			return d.client.BatchV1().Jobs(d.job.Namespace).Get(ctx, d.job.Name, metav1.GetOptions{})
		})
		if kube.UnlessGone(err) != nil {
			return "", err
		}
		if err == nil && job.UID == d.job.UID {
			describe("Job", job)
		}
	}
	for _, pod := range pods {
		describe("pod", pod)
	}
	return strings.Join(left, ", "), nil
}
