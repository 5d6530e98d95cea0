package live

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

const (
	resyncPeriod = time.Minute
	pollPeriod   = 500 * time.Millisecond
)

// keeper follows the loop's pods, also between rounds, and keeps each of their containers up to date.
type keeper struct {
	loopID  string
	running sync.WaitGroup

	mu sync.Mutex
	// changed is closed and replaced whenever anything below may have changed.
	changed chan struct{}
	// feeds has one for each namespace.
	feeds map[string]*feed
	pods  map[types.UID]*knownPod
	// wanted has the synced builds by their versions. push counts how often they have been asked for.
	wanted map[string]helper.Build
	push   int
	// rerouted is when a pod was last seen to join or leave the Services, and turnover counts the pods that have come or begun to go.
	rerouted time.Time
	turnover int
}

type feed struct {
	ctx    context.Context //nolint:containedctx // the replicas that it finds last as long as it does
	stop   context.CancelFunc
	client objects.Client
}

type knownPod struct {
	*corev1.Pod
	// firstSeen keeps an earlier list from taking it for gone, and gone keeps a late one from bringing it back.
	firstSeen, gone time.Time
	replicas        map[string]*replica
}

func newKeeper(loopID string) *keeper {
	return &keeper{loopID: loopID, changed: make(chan struct{}), feeds: map[string]*feed{}, pods: map[types.UID]*knownPod{}}
}

// edit changes the keeper's state, or a replica's.
func (k *keeper) edit(change func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change()
	close(k.changed)
	k.changed = make(chan struct{})
}

// follow outlasts ctx.
func (k *keeper) follow(ctx context.Context, client objects.Client, namespace string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.feeds[namespace] != nil {
		return
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	k.feeds[namespace] = &feed{ctx: ctx, stop: stop, client: client.For(func(result.Event) {})}
	pods := kube.Feed[*corev1.Pod, *corev1.PodList]{
		Source: client.Typed.CoreV1().Pods(namespace), Resync: resyncPeriod, Poll: pollPeriod,
		Selector: metav1.ListOptions{LabelSelector: helper.LoopLabel + "=" + k.loopID},
		Listed:   func(pods []*corev1.Pod, asked time.Time) { k.seeList(namespace, pods, asked) },
		Changed:  func(pod *corev1.Pod, isDeleted bool) { k.edit(func() { k.see(pod, isDeleted) }) },
		Blind:    func(error) {}, // a barrier lists for itself, and reports that
	}
	k.running.Go(safe.Func(ctx, func() { pods.Run(ctx) }))
}

// inBackground works for as long as the namespace is followed.
func (k *keeper) inBackground(namespace string, work func(context.Context, objects.Client)) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if from := k.feeds[namespace]; from != nil && from.ctx.Err() == nil {
		k.running.Go(safe.Func(from.ctx, func() { work(from.ctx, from.client) }))
	}
}

func (k *keeper) close() {
	k.edit(func() {
		for _, each := range k.feeds {
			each.stop()
		}
	})
	k.running.Wait()
}

func (k *keeper) namespaces() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Sorted(maps.Keys(k.feeds))
}

// seeList passes over the pods that are not the loop's.
func (k *keeper) seeList(namespace string, pods []*corev1.Pod, asked time.Time) {
	k.edit(func() {
		listed := map[types.UID]bool{}
		for _, pod := range pods {
			if pod.Labels[helper.LoopLabel] == k.loopID {
				listed[pod.UID] = true
				k.see(pod, false)
			}
		}
		for uid, known := range k.pods {
			switch {
			case known.Namespace != namespace || listed[uid] || known.firstSeen.After(asked):
			case known.gone.IsZero():
				k.see(known.Pod, true)
			case time.Since(known.gone) > resyncPeriod:
				delete(k.pods, uid)
			}
		}
	})
}

// see needs the lock.
func (k *keeper) see(pod *corev1.Pod, isDeleted bool) {
	known := k.pods[pod.UID]
	if known == nil {
		known = &knownPod{Pod: &corev1.Pod{}, firstSeen: time.Now(), replicas: map[string]*replica{}}
		k.pods[pod.UID] = known
		k.turnover++
	}
	order, err := resourceversion.CompareResourceVersion(pod.ResourceVersion, known.ResourceVersion)
	if !known.gone.IsZero() || err == nil && order < 0 && !isDeleted {
		return
	}
	wasRouted, wasLeaving := isRouted(known.Pod), isLeaving(known.Pod)
	known.Pod = pod
	if wasRouted != (isRouted(pod) && !isDeleted) {
		k.rerouted = time.Now()
	}
	if !wasLeaving && (isLeaving(pod) || isDeleted) {
		k.turnover++
	}
	if isDeleted {
		known.gone = time.Now()
	}
	k.tend(known)
}

// tend gives each running container of the pod a replica, and ends those of a pod that is leaving.
func (k *keeper) tend(known *knownPod) {
	if !known.gone.IsZero() || isLeaving(known.Pod) {
		for _, each := range known.replicas {
			each.stop()
		}
		return
	}
	from := k.feeds[known.Namespace]
	for _, container := range known.Spec.Containers {
		config, isWrapped := helper.ConfigOf(container)
		isRunning := statusOf(known.Pod, container.Name).State.Running != nil
		if !isWrapped || !isRunning || known.replicas[container.Name] != nil || from.ctx.Err() != nil {
			continue
		}
		ctx, stop := context.WithCancel(from.ctx)
		started := &replica{keeper: k, pod: known, container: container, config: config, stop: stop}
		known.replicas[container.Name] = started
		k.running.Go(safe.Func(ctx, func() { started.keep(ctx, from.client) }))
	}
}

// want has every container of those builds given their files. One whose process has ended starts again, even with the same files.
func (k *keeper) want(synced []helper.Build) {
	k.edit(func() {
		k.push++
		k.wanted = map[string]helper.Build{}
		for _, each := range synced {
			k.wanted[each.Version] = each
		}
	})
}

func isLeaving(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil || hasEnded(pod) }

func hasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// isRouted reports whether a Service that selects the pod sends requests to it.
func isRouted(pod *corev1.Pod) bool {
	isReady := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }
	return !isLeaving(pod) && slices.ContainsFunc(pod.Status.Conditions, isReady)
}

// statusOf is empty for a container that the kubelet has not reported.
func statusOf(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == name {
			return status
		}
	}
	return corev1.ContainerStatus{}
}
