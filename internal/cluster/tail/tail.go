// Package tail follows the output of an application's pods as they come and go.
package tail

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/podlog"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// maxStreams leaves most of a node's inotify instances to the tests. Logs beyond it are polled.
const maxStreams = 24

// Tail sends ApplicationLog events to its client's sink.
type Tail struct {
	client  objects.Client
	since   metav1.Time
	streams chan struct{}
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	feeds map[selection]bool
	pods  map[types.UID]*pod
}

type pod struct {
	from       selection
	containers map[string]*podlog.Follower
}

// Start makes a Tail, which must be closed. It leaves out what was printed before now.
func Start(ctx context.Context, client objects.Client) *Tail {
	t := &Tail{client: client, streams: make(chan struct{}, maxStreams), feeds: map[selection]bool{}, pods: map[types.UID]*pod{}}
	t.ctx, t.stop = context.WithCancel(context.WithoutCancel(ctx))
	client.Patience = 0
	now, _ := client.Now(ctx) // the tasks explain a server that does not answer
	t.since = metav1.NewTime(cmp.Or(now, time.Now()))
	return t
}

// Close returns once no more lines will be sent.
func (t *Tail) Close() {
	t.stop()
	t.running.Wait()
}

// Follow adds the pods of a workload, present and future.
func (t *Tail) Follow(r objects.Ref) {
	if !mayRunPods(r) {
		return
	}
	found, _ := t.client.Find(t.ctx, r) // whoever waits for it explains
	for _, object := range found {
		s, runsPods := selectionOf(r, object)
		if !runsPods {
			continue
		}
		t.mu.Lock()
		if !t.feeds[s] {
			t.feeds[s] = true
			t.running.Go(safe.Func(t.ctx, func() { t.feed(s) }))
		}
		t.mu.Unlock()
	}
}

func (t *Tail) feed(s selection) {
	kube.Feed[*corev1.Pod, *corev1.PodList]{
		Source: t.client.Typed.CoreV1().Pods(s.namespace), Selector: metav1.ListOptions{LabelSelector: s.labels, FieldSelector: s.fields},
		Resync: time.Minute, Poll: 2 * time.Second,
		Changed: func(p *corev1.Pod, deleted bool) { t.see(s, p, deleted) },
		Listed: func(pods []*corev1.Pod, _ time.Time) {
			for _, p := range pods {
				t.see(s, p, false)
			}
			t.forgetAllBut(s, pods)
		},
		Blind: func(err error) { t.client.Sink.Warnf("cannot follow the application's pods: %v", err) },
	}.Run(t.ctx)
}

func (t *Tail) forgetAllBut(s selection, listed []*corev1.Pod) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for uid, known := range t.pods {
		if known.from == s && !slices.ContainsFunc(listed, func(p *corev1.Pod) bool { return p.UID == uid }) {
			t.forget(uid)
		}
	}
}

func (t *Tail) forget(uid types.UID) {
	for _, follower := range t.pods[uid].containers {
		follower.Update(podlog.State{Final: true})
	}
	delete(t.pods, uid)
}

func (t *Tail) see(s selection, p *corev1.Pod, deleted bool) {
	if !s.keeps(p) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pods[p.UID] == nil {
		t.pods[p.UID] = &pod{from: s, containers: map[string]*podlog.Follower{}}
	}
	// A test's pod may carry the application's labels.
	if deleted || p.Labels[k8sjob.ManagedByLabel] == k8sjob.ManagedBy && p.Labels[k8sjob.RunIDLabel] != "" {
		t.forget(p.UID)
		return
	}
	followers, statuses := t.pods[p.UID].containers, slices.Concat(p.Status.InitContainerStatuses, p.Status.ContainerStatuses)
	for _, status := range statuses {
		follower, known := followers[status.Name]
		if !known && status.State.Waiting != nil && status.RestartCount == 0 {
			continue
		}
		if !known {
			follower = t.newFollower(p, status.Name, len(statuses) > 1)
		}
		over := p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed
		follower.Update(podlog.State{Running: status.State.Running != nil, Restarts: status.RestartCount, Final: over})
		if !known {
			followers[status.Name] = follower
			t.running.Go(safe.Func(t.ctx, func() { follower.Run(t.ctx) }))
		}
	}
}

func (t *Tail) newFollower(p *corev1.Pod, container string, oneOfSeveral bool) *podlog.Follower {
	pods, name, label := t.client.Typed.CoreV1().Pods(p.Namespace), p.Name, "pod/"+p.Name
	if oneOfSeveral {
		label += "/" + container
	}
	return podlog.New(podlog.Options{
		Open: func(ctx context.Context, options corev1.PodLogOptions) (io.ReadCloser, error) {
			options.Container = container
			if options.SinceTime == nil {
				options.SinceTime = &t.since
			}
			return pods.GetLogs(name, &options).Stream(ctx)
		},
		Restartable: true, Streams: t.streams, Patience: t.client.Patience,
		Emit: func(text string, partial bool) {
			t.client.Sink(result.Event{Kind: result.ApplicationLog, Source: label, Text: text, Partial: partial})
		},
		// Pods that are replaced take their last lines with them, which is no news.
		Warn: func(string) {},
	})
}
