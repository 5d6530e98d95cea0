package live

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
)

// pingPeriod keeps proxies from closing an idle stream, and finds a dead one before a save needs it.
const pingPeriod = 20 * time.Second

// replica keeps one container of one pod up to date, through its restarts and through cut streams.
type replica struct {
	keeper    *keeper
	pod       *knownPod
	container corev1.Container
	config    wire.Config
	stop      context.CancelFunc

	// The rest is under the keeper's lock. link is nil until the helper has answered on it.
	link *helper.Link
	// unreachable says why there is no link.
	unreachable error
	// push is the keeper's that was last carried out on this link, with that answer.
	push   int
	answer wire.Reply
	err    error
}

func (r *replica) keep(ctx context.Context, client objects.Client) {
	var backoff kube.Backoff
	for r.await(ctx, nil, nil, func() bool { return statusOf(r.pod.Pod, r.container.Name).State.Running != nil }) {
		began, pod := time.Now(), r.latestPod()
		link := helper.Dial(ctx, client, pod, r.config, helper.Listener{OnStatus: func() { r.keeper.edit(func() {}) }})
		err := r.serve(ctx, link, client.RouteDelay)
		link.Close()
		r.keeper.edit(func() { r.link, r.unreachable, r.push = nil, err, 0 })
		if ctx.Err() != nil || apierrors.IsForbidden(err) {
			return
		}
		klog.FromContext(ctx).V(2).Info("The stream to the helper has ended", "pod", pod.Name, "error", err)
		if time.Since(began) > time.Second {
			backoff = kube.Backoff{}
		}
		kube.Sleep(ctx, backoff.Next())
	}
}

func (r *replica) latestPod() *corev1.Pod {
	r.keeper.mu.Lock()
	defer r.keeper.mu.Unlock()
	return r.pod.Pod
}

// await is false if ctx or the link ends, or the timer fires, before holds does. That is called under the lock.
func (r *replica) await(ctx context.Context, linkDone <-chan struct{}, timer <-chan time.Time, holds func() bool) bool {
	for ctx.Err() == nil {
		r.keeper.mu.Lock()
		isSo, changed := holds(), r.keeper.changed
		r.keeper.mu.Unlock()
		if isSo {
			return true
		}
		select {
		case <-changed:
		case <-timer:
			return false
		case <-linkDone:
			return false
		case <-ctx.Done():
		}
	}
	return false
}

// serve returns why the link has ended.
func (r *replica) serve(ctx context.Context, link *helper.Link, grace time.Duration) error {
	for {
		if _, err := link.Ask(ctx, wire.Request{}); err != nil {
			return err
		}
		r.keeper.edit(func() { r.link, r.unreachable = link, nil })
		var (
			wanted helper.Build
			push   int
		)
		isDue := func() bool {
			wanted, push = r.keeper.wanted[r.config.Version], r.keeper.push
			return wanted.Synced != nil && push != r.push
		}
		for r.await(ctx, link.Done, time.After(pingPeriod), isDue) {
			answer, err := r.give(ctx, link, wanted, grace)
			if err != nil && !errors.Is(err, helper.ErrSourcesMoved) {
				return err
			}
			r.keeper.edit(func() { r.push, r.answer, r.err = push, answer, err })
		}
	}
}

func (r *replica) give(ctx context.Context, link *helper.Link, wanted helper.Build, grace time.Duration) (wire.Reply, error) {
	if status := link.Status(); status.Digest == wanted.Synced.Digest && status.Phase != wire.Ended {
		return wire.Reply{}, nil
	}
	pod := r.latestPod()
	update := &wire.Update{Probes: probesOf(pod, r.container), Neighbours: neighbourProbes(pod, r.container.Name), Grace: grace}
	return link.Give(ctx, wire.Request{Update: update}, wanted)
}
