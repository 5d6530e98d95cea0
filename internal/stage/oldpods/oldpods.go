// Package oldpods spares the dev loop the grace period of the pods that a rollout replaces.
//
// A kubelet sits out a grace period that it has begun, whatever a later deletion says. Forcing the pod out of the API would only
// hide a process that still answers on its open connections. So this package deletes the old pods before their controller does,
// with a short grace period. Each stays in the API until its kubelet has seen it stop, and the wait for the rollout waits for that.
//
// Nothing here decides a verdict. Where it fails, or the controller is quicker, the wait is only longer.
package oldpods

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

const (
	// shortGrace is in seconds. With 0, the pod would leave the API while its containers still run.
	shortGrace int64 = 1
	// controllerPatience is how long a controller gets to see a write. The wait for the rollout explains one that takes longer.
	controllerPatience = 5 * time.Second
	// undoLimit is how long a change that is meant for a moment may take to be undone, also once its round has been cancelled.
	undoLimit = 20 * time.Second
	// fieldManager makes those changes.
	fieldManager = k8sjob.ManagedBy + "-rollout"
)

// BeforeApply comes right before that field manager writes a workload which the run holds. If the write will have the
// controller delete pods at once, it gets ahead of that. done must be called once the write and AfterApply are over.
func BeforeApply(ctx context.Context, c objects.Client, r objects.Ref, wanted manifest.Object, manager string) (done func()) {
	// A manifest that says whether it is paused would conflict with a pause of ours.
	_, setsPaused, _ := unstructured.NestedBool(wanted.Object, "spec", "paused")
	if !r.RollsOut() || setsPaused {
		return func() {}
	}
	found, _ := c.Find(ctx, r) // the write explains what is wrong
	next, err := c.PreviewAs(ctx, r, wanted, manager)
	if len(found) == 0 || err != nil || hasSameTemplate(found[0], next) || strategyOf(next) != deletesFirst {
		return func() {}
	}
	return getAhead(ctx, c, r, found[0])
}

// getAhead pauses a Deployment, whose ReplicaSet would replace a deleted pod at once. The other kinds wait until the pod has
// gone, by when they have the new template.
func getAhead(ctx context.Context, c objects.Client, r objects.Ref, live manifest.Object) (done func()) {
	if r.Is("apps", "Deployment") {
		_, err := setPaused(ctx, c, r, live, "true")
		warnOf(ctx, c, r, err)
		return func() { resumeIfLeft(ctx, c, r) }
	}
	pods, err := c.Selected(ctx, r, live)
	warnOf(ctx, c, r, errors.Join(err, end(ctx, c, controlledBy(pods, live.GetUID()))))
	return func() {}
}

// Restart is the client's Restart, with the old pods ended.
func Restart(ctx context.Context, c objects.Client, r objects.Ref, live manifest.Object) error {
	if strategyOf(live) == deletesFirst {
		done := getAhead(ctx, c, r, live)
		defer done()
	}
	if err := c.Restart(ctx, r); err != nil {
		return err
	}
	AfterApply(ctx, c, r)
	return nil
}

// AfterApply ends the pods of earlier revisions of a workload that the run has written.
// That also frees a StatefulSet whose rollout waits for a crashing pod to become ready.
func AfterApply(ctx context.Context, c objects.Client, r objects.Ref) {
	if !r.RollsOut() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, controllerPatience)
	defer cancel()
	endOnceObserved(ctx, c, r, 0)
}

// endOnceObserved waits for the controller, which until then would make the pods again from the old template.
func endOnceObserved(ctx context.Context, c objects.Client, r objects.Ref, generation int64) {
	if live := awaitObserved(ctx, c, r, generation); live != nil {
		warnOf(ctx, c, r, endOlder(ctx, c, r, live))
	}
}

// awaitObserved gives the workload once its controller has seen a later generation than that. It is nil if that is not to be had.
func awaitObserved(ctx context.Context, c objects.Client, r objects.Ref, generation int64) manifest.Object {
	for began := time.Now(); ; {
		found, _ := c.Find(ctx, r) // the wait for the rollout explains what is wrong
		if len(found) == 0 {
			return nil
		}
		if live := found[0]; live.GetGeneration() > generation && !objects.IsStale(live) {
			return live
		}
		if !kube.Sleep(ctx, objects.PollPause(began)) {
			return nil
		}
	}
}

func endOlder(ctx context.Context, c objects.Client, r objects.Ref, live manifest.Object) error {
	// With one generation there has been one template.
	if live.GetGeneration() == 1 || strategyOf(live) == keepsPods && !isPausedByUs(live) {
		return nil
	}
	if r.Is("apps", "Deployment") {
		return endOlderReplicaSets(ctx, c, r, live)
	}
	pods, err := c.OlderPods(ctx, r, live)
	if err != nil {
		return err
	}
	return end(ctx, c, pods)
}

// controlledBy leaves out the pods that only have the workload's labels.
func controlledBy(pods []*corev1.Pod, controller types.UID) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return !objects.IsOwnedBy(pod, []types.UID{controller}) })
}

func end(ctx context.Context, c objects.Client, pods []*corev1.Pod) error {
	var failures []error
	for _, pod := range pods {
		if pod.DeletionTimestamp != nil {
			continue
		}
		options := kube.DeleteOptions(pod.UID)
		options.GracePeriodSeconds = new(shortGrace)
		_, err := objects.Call(ctx, c, "delete pod/"+pod.Name, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, kube.UnlessGone(c.Typed.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, options))
		})
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func warnOf(ctx context.Context, c objects.Client, r objects.Ref, err error) {
	if err != nil && ctx.Err() == nil {
		c.Sink.Warnf("the old pods of %s get their whole grace period: %v", r, err)
	}
}
