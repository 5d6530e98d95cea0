package objects

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/patience"
)

const (
	// podGrace is how long the pods of a deleted workload get to stop. Many would sit out their 30 s.
	podGrace int64 = 1
	// leastDeletePatience leaves time for a namespace, whatever the client's patience is.
	leastDeletePatience = 45 * time.Second
)

// Delete removes that very object, by its UID, and returns once it and its pods are gone.
func (c Client) Delete(ctx context.Context, r Ref, object manifest.Object) error {
	return c.delete(ctx, r, object, kube.DeleteOptions(object.GetUID()))
}

// DeleteUnchanged is Delete, but fails with a conflict if the object has changed since it was read.
func (c Client) DeleteUnchanged(ctx context.Context, r Ref, object manifest.Object) error {
	options := kube.DeleteOptions(object.GetUID())
	options.Preconditions.ResourceVersion = new(object.GetResourceVersion())
	return c.delete(ctx, r, object, options)
}

func (c Client) delete(ctx context.Context, r Ref, object manifest.Object, options metav1.DeleteOptions) error {
	awaitGone := c.WatchDeletion(ctx, r, object)
	if r.Is("", "Pod") && c.Hurry {
		options.GracePeriodSeconds = new(podGrace)
	}
	if _, err := Call(ctx, c, "delete "+r.String(), func(ctx context.Context) (struct{}, error) {
		return struct{}{}, kube.UnlessGone(c.resource(r).Delete(ctx, r.Name, options))
	}); err != nil {
		return err
	}
	return awaitGone()
}

// AwaitDeletion waits for an object that is already being deleted, and does nothing to hurry that.
func (c Client) AwaitDeletion(ctx context.Context, r Ref, object manifest.Object) error {
	c.Hurry = false
	var owners []types.UID
	err := c.awaitGone(ctx, r, func() (remnant, error) { return c.remains(ctx, r, object, &owners) })
	if err != nil {
		return fmt.Errorf("%s is being deleted: %w", r, err)
	}
	return nil
}

// WatchDeletion comes before an object's deletion, while its pods can still be traced to it.
// The function that it returns waits until the object and they are gone.
func (c Client) WatchDeletion(ctx context.Context, r Ref, object manifest.Object) (awaitGone func() error) {
	var owners []types.UID
	if r.IsWorkload() {
		owners, _ = c.Controllers(ctx, r, object, false) // remains explains
	}
	if r.Is("apps", "StatefulSet") && field(object, "spec", "volumeClaimTemplates") != nil &&
		field(object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") != "Delete" {
		c.Sink.Warnf("the volume claims of %s stay, as they may hold older data; persistentVolumeClaimRetentionPolicy or --ephemeral-namespace removes them", r)
	}
	return func() error {
		return c.awaitGone(ctx, r, func() (remnant, error) { return c.remains(ctx, r, object, &owners) })
	}
}

func (c Client) awaitGone(ctx context.Context, r Ref, left func() (remnant, error)) error {
	limit := max(c.Patience, leastDeletePatience)
	// A finalizer's controller gets its time too, since it may be the next thing to be deleted.
	heldLimit := max(c.Patience, patience.SettleTime)
	if r.Is("", "Namespace") {
		heldLimit = limit
	}
	told := false
	for began := time.Now(); ; {
		remains, err := left()
		switch waited := time.Since(began); {
		case err != nil || remains.what == "":
			return err
		case remains.isHeld && waited > heldLimit:
			return &HeldError{What: remains.what, Waited: waited}
		case waited > limit:
			return fmt.Errorf("still there after %s: %s", waited.Round(time.Second), remains.what)
		case waited > patience.SettleTime && !told:
			told = true
			c.Sink.Progressf("waiting for the deletion of %s", remains.what)
		}
		if !kube.Sleep(ctx, PollPause(began)) {
			return ctx.Err()
		}
	}
}

// PollPause is short at first, when most waits end.
func PollPause(began time.Time) time.Duration {
	return min(50*time.Millisecond+time.Since(began)/20, time.Second)
}

// remains finds something that is left of the object. owners gathers what made its pods.
func (c Client) remains(ctx context.Context, r Ref, object manifest.Object, owners *[]types.UID) (remnant, error) {
	found, err := c.Find(ctx, r)
	if err != nil {
		return remnant{}, err
	}
	if len(found) > 0 && found[0].GetUID() == object.GetUID() {
		if r.Is("", "Namespace") && c.Hurry {
			c.hurryNamespace(ctx, r.Name)
		}
		return remnantOf(r, found[0]), nil
	}
	if !r.IsWorkload() || r.Is("", "Pod") {
		return remnant{}, nil
	}
	// Without the right to see them, its dependents are left to the garbage collector.
	if sets, _ := c.Controllers(ctx, r, object, false); r.Is("apps", "Deployment") && len(sets) > 0 {
		*owners = append(*owners, sets...)
		return remnant{what: "a ReplicaSet of " + r.String()}, nil
	}
	var remains remnant
	pods, _ := c.Selected(ctx, r, object)
	for _, pod := range pods {
		if IsOwnedBy(pod, *owners) {
			c.hurry(ctx, pod)
			remains.what = "pod/" + pod.Name
		}
	}
	return remains, nil
}

func (c Client) hurryNamespace(ctx context.Context, name string) {
	if list, err := c.Typed.CoreV1().Pods(name).List(ctx, metav1.ListOptions{}); err == nil {
		for i := range list.Items {
			c.hurry(ctx, &list.Items[i])
		}
	}
}

// hurry is for a pod whose owner has been deleted. If it fails, the wait is just longer.
// The short grace comes first, so that its containers stop soon. A kubelet sits out a
// longer one that it has begun, so the pod is then taken out of the API.
func (c Client) hurry(ctx context.Context, pod *corev1.Pod) {
	for _, grace := range []int64{podGrace, 0} {
		if begun := pod.DeletionGracePeriodSeconds; !c.Hurry || begun != nil && *begun <= grace {
			continue
		}
		options := kube.DeleteOptions(pod.UID)
		options.GracePeriodSeconds = &grace
		_, _ = kube.Attempt(ctx, func(ctx context.Context) error {
			return c.Typed.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, options)
		})
	}
}
