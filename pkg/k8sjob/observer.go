package k8sjob

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
)

const (
	resyncPeriod = 10 * time.Second
	pollPeriod   = 500 * time.Millisecond
	// Events cannot be selected by label, so their lists are larger and made less often.
	eventResyncPeriod = 2 * time.Minute
	eventPollPeriod   = 2 * time.Second
)

// scope is the part of a run that lies in one namespace.
type scope struct{ namespace, runID string }

// observer feeds the trackers of a scope from three watches, however many Jobs there are.
type observer struct {
	mu       sync.Mutex
	trackers map[string]*tracker
	// jobs and pods say how the two feeds that a verdict needs are doing.
	jobs, pods sight
	// released is closed and replaced whenever a Job of the scope is gone.
	released chan struct{}
	// nominated has the pods for which Karpenter has said that it is adding a node.
	nominated map[types.UID]*tracker
}

type sight struct {
	listed bool
	// err is set for as long as the feed is blind.
	err error
}

func newObserver() *observer {
	return &observer{trackers: map[string]*tracker{}, released: make(chan struct{}), nominated: map[types.UID]*tracker{}}
}

func (o *observer) start(ctx context.Context, client kubernetes.Interface, s scope, running *sync.WaitGroup) {
	ofRun := metav1.ListOptions{LabelSelector: RunIDLabel + "=" + s.runID}
	jobs := kube.Feed[*batchv1.Job, *batchv1.JobList]{
		Source: client.BatchV1().Jobs(s.namespace), Selector: ofRun, Resync: resyncPeriod, Poll: pollPeriod,
		Listed: o.listedJobs, Changed: o.changedJob, Blind: func(err error) { o.setSight(&o.jobs, err) },
	}
	pods := kube.Feed[*corev1.Pod, *corev1.PodList]{
		Source: client.CoreV1().Pods(s.namespace), Selector: ofRun, Resync: resyncPeriod, Poll: pollPeriod,
		Listed: o.listedPods, Changed: o.changedPod, Blind: func(err error) { o.setSight(&o.pods, err) },
	}
	events := kube.Feed[*corev1.Event, *corev1.EventList]{
		Source: client.CoreV1().Events(s.namespace), Resync: eventResyncPeriod, Poll: eventPollPeriod,
		Keep:   func(event *corev1.Event) bool { return o.trackerOf(event) != nil },
		Listed: o.listedEvents, Changed: o.changedEvent, Blind: func(error) {}, // Events only improve a diagnosis
	}
	running.Go(safe.Func(ctx, func() { jobs.Run(ctx) }))
	running.Go(safe.Func(ctx, func() { pods.Run(ctx) }))
	running.Go(safe.Func(ctx, func() { events.Run(ctx) }))
}

func (o *observer) track(jobName string, t *tracker) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.trackers[jobName] = t
}

func (o *observer) forget(jobName string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	maps.DeleteFunc(o.nominated, func(_ types.UID, t *tracker) bool { return t == o.trackers[jobName] })
	delete(o.trackers, jobName)
	close(o.released)
	o.released = make(chan struct{})
}

func (o *observer) nextRelease() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.released
}

func (o *observer) tracker(jobName string) *tracker {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.trackers[jobName]
}

func (o *observer) allTrackers() map[string]*tracker {
	o.mu.Lock()
	defer o.mu.Unlock()
	return maps.Clone(o.trackers)
}

func (o *observer) setSight(s *sight, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	s.listed, s.err = s.listed || err == nil, err
	for _, t := range o.trackers {
		t.wake()
	}
}

// sight says whether both feeds have listed, and what keeps either from doing so now.
func (o *observer) sight() (listed bool, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err = o.jobs.err; err == nil || o.pods.err != nil && !kube.Transient(o.pods.err) {
		err = o.pods.err
	}
	return o.jobs.listed && o.pods.listed, err
}

// siblings says what the scope holds besides self's Job and that pod.
func (o *observer) siblings(self *tracker, pod types.UID) diag.Siblings {
	o.mu.Lock()
	defer o.mu.Unlock()
	var s diag.Siblings
	for _, t := range o.trackers {
		hasJob, hasPod, hasNode := t.holdings(pod)
		s = diag.Siblings{HaveJobs: s.HaveJobs || hasJob && t != self, HavePods: s.HavePods || hasPod, HaveNodes: s.HaveNodes || hasNode}
		if s.HaveJobs && s.HaveNodes {
			break
		}
	}
	for uid, t := range o.nominated {
		if uid != pod && t.lacksNode(uid) {
			s.AwaitNewNode = true
			break
		}
	}
	return s
}

func (o *observer) noteNomination(pod types.UID, t *tracker) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.nominated[pod] = t
}

func (o *observer) changedJob(job *batchv1.Job, deleted bool) {
	if t := o.tracker(job.Name); t != nil {
		t.seeJob(job, deleted)
	}
}

func (o *observer) changedPod(pod *corev1.Pod, deleted bool) {
	if t := o.tracker(pod.Labels[batchv1.JobNameLabel]); t != nil {
		pod.ManagedFields = nil
		t.seePod(pod, deleted)
	}
}

func (o *observer) changedEvent(event *corev1.Event, _ bool) {
	t := o.trackerOf(event)
	if t == nil {
		return
	}
	event.ManagedFields = nil
	t.seeEvent(event)
	if event.Reason == "Nominated" {
		o.noteNomination(event.InvolvedObject.UID, t)
	}
}

// trackerOf is nil for an Event of something else.
// It goes by name, since an Event can arrive before its pod: JOB, JOB-SUFFIX or JOB-INDEX-SUFFIX.
func (o *observer) trackerOf(event *corev1.Event) *tracker {
	name := event.InvolvedObject.Name
	for range 3 {
		if t := o.tracker(name); t != nil {
			return t
		}
		name = name[:max(strings.LastIndexByte(name, '-'), 0)]
	}
	return nil
}

func (o *observer) listedJobs(jobs []*batchv1.Job, asked time.Time) {
	byName := make(map[string]*batchv1.Job, len(jobs))
	for _, job := range jobs {
		byName[job.Name] = job
	}
	for name, t := range o.allTrackers() {
		t.seeJobList(byName[name], asked)
	}
	o.setSight(&o.jobs, nil)
}

func (o *observer) listedPods(pods []*corev1.Pod, asked time.Time) {
	byJob := map[string][]*corev1.Pod{}
	for _, pod := range pods {
		pod.ManagedFields = nil
		name := pod.Labels[batchv1.JobNameLabel]
		byJob[name] = append(byJob[name], pod)
	}
	for name, t := range o.allTrackers() {
		t.seePodList(byJob[name], asked)
	}
	o.setSight(&o.pods, nil)
}

func (o *observer) listedEvents(events []*corev1.Event, _ time.Time) {
	for _, event := range events {
		o.changedEvent(event, false)
	}
}
