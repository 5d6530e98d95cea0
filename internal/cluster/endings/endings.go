// Package endings records how Jobs and Pods end that may be deleted as soon as they have, by their TTL or as Helm's hooks.
// No poll is quick enough for those, so each is watched from before it is created.
package endings

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/safe"
)

const (
	// resyncPeriod is long, since an ending between a watch and the next list is lost.
	resyncPeriod = 5 * time.Minute
	pollPeriod   = 500 * time.Millisecond
)

// Target names a Job or a Pod.
type Target struct{ Kind, Namespace, Name string }

// Recorder keeps the latest Record of each target. It must be closed. Its methods may be called concurrently.
type Recorder struct {
	client  kubernetes.Interface
	running sync.WaitGroup

	mu      sync.Mutex
	records map[Target]*Record
}

// NewRecorder sends no request yet.
func NewRecorder(client kubernetes.Interface) *Recorder {
	return &Recorder{client: client, records: map[Target]*Record{}}
}

// Follow forgets what was known of the target, and returns once no later change of it can be missed, or that has proved impossible.
// It passes over an object that was created before since.
func (r *Recorder) Follow(ctx context.Context, target Target, since time.Time) *Record {
	feeding, stop := context.WithCancel(context.WithoutCancel(ctx))
	record := &Record{Target: target, client: r.client, since: since, stop: stop}
	r.mu.Lock()
	if earlier := r.records[target]; earlier != nil {
		earlier.stop()
	}
	r.records[target] = record
	r.mu.Unlock()

	byName := metav1.ListOptions{FieldSelector: "metadata.name=" + target.Name}
	pods := kube.Feed[*corev1.Pod, *corev1.PodList]{
		Source: r.client.CoreV1().Pods(target.Namespace), Selector: byName,
		Changed: func(pod *corev1.Pod, _ bool) { record.seePod(feeding, pod) },
		Listed: func(pods []*corev1.Pod, _ time.Time) {
			for _, pod := range pods {
				record.seePod(feeding, pod)
			}
		},
	}
	var begun []<-chan struct{}
	if target.Kind == "Job" {
		pods.Selector = metav1.ListOptions{LabelSelector: "job-name=" + target.Name}
		jobs := kube.Feed[*batchv1.Job, *batchv1.JobList]{
			Source: r.client.BatchV1().Jobs(target.Namespace), Selector: byName, Changed: record.seeJob, Listed: record.seeJobList,
		}
		begun = append(begun, start(feeding, &r.running, jobs))
	}
	for _, feed := range append(begun, start(feeding, &r.running, pods)) {
		select {
		case <-feed:
		case <-ctx.Done():
		}
	}
	return record
}

// start returns a channel that is closed once the feed has listed, or has failed to. A feed that is blind leaves its record without an end.
func start[T kube.Object, L runtime.Object](ctx context.Context, running *sync.WaitGroup, feed kube.Feed[T, L]) <-chan struct{} {
	begun := make(chan struct{})
	begin := sync.OnceFunc(func() { close(begun) })
	listed := feed.Listed
	feed.Resync, feed.Poll = resyncPeriod, pollPeriod
	feed.Blind = func(error) { begin() }
	feed.Listed = func(objects []T, asked time.Time) {
		listed(objects, asked)
		begin()
	}
	running.Go(safe.Func(ctx, func() {
		defer begin()
		feed.Run(ctx)
	}))
	return begun
}

// Of returns nil for a target that is not followed.
func (r *Recorder) Of(target Target) *Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.records[target]
}

// All lists the records of the targets that are followed.
func (r *Recorder) All() []*Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.records))
}

// Forget stops following the target.
func (r *Recorder) Forget(target Target) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if record := r.records[target]; record != nil {
		record.stop()
		delete(r.records, target)
	}
}

// Close ends the watches.
func (r *Recorder) Close() {
	for _, record := range r.All() {
		record.stop()
	}
	r.running.Wait()
}
