package k8sjob

import (
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/pkg/result"
)

// tracker is the history of one Job, shared between the feeds that write it and the run that reads it.
type tracker struct {
	// changed holds a token whenever there may be news.
	changed chan struct{}

	mu      sync.Mutex
	history history
	// known says when the Job and each pod were first seen. Only a list asked for later proves that one is gone.
	known map[types.UID]time.Time
	// hopeless, once set, says why the Job will not end by itself.
	hopeless *result.Diagnosis
}

func newTracker(deciding []string) *tracker {
	return &tracker{changed: make(chan struct{}, 1), history: history{deciding: deciding}, known: map[types.UID]time.Time{}}
}

func (t *tracker) wake() {
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

func (t *tracker) update(change func(*history)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.history)
	t.wake()
}

func (t *tracker) meet(uid types.UID) {
	if _, met := t.known[uid]; !met {
		t.known[uid] = time.Now()
	}
}

func (t *tracker) seeJob(job *batchv1.Job, deleted bool) {
	t.update(func(h *history) { t.meet(job.UID); h.seeJob(job, deleted) })
}

func (t *tracker) seePod(pod *corev1.Pod, deleted bool) {
	t.update(func(h *history) { t.meet(pod.UID); h.seePod(pod, deleted) })
}

func (t *tracker) seeEvent(event *corev1.Event) { t.update(func(h *history) { h.seeEvent(event) }) }

// seeJobList takes what a list asked for at that time held under the Job's name, which may be nothing.
func (t *tracker) seeJobList(job *batchv1.Job, asked time.Time) {
	if job != nil {
		t.seeJob(job, false)
	}
	t.update(func(h *history) {
		if h.job != nil && (job == nil || job.UID != h.job.UID) && t.known[h.job.UID].Before(asked) {
			h.jobGone = true
		}
	})
}

func (t *tracker) seePodList(pods []*corev1.Pod, asked time.Time) {
	for _, pod := range pods {
		t.seePod(pod, false)
	}
	t.update(func(h *history) {
		for i, p := range h.pods {
			listed := slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.UID == p.latest.UID })
			if !listed && t.known[p.latest.UID].Before(asked) {
				h.pods[i].gone = true
			}
		}
	})
}

// firstSeen is when the Job, which is known, was first seen to exist.
func (t *tracker) firstSeen() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.known[t.history.job.UID]
}

func (t *tracker) view() view {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.history.view()
}

// holdings says what the Job occupies in the cluster, not counting one pod.
func (t *tracker) holdings(except types.UID) (job, pod, node bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.history.pods {
		if !p.gone && !isOver(p.latest) && p.latest.UID != except {
			pod, node = true, node || p.latest.Status.StartTime != nil
		}
	}
	return t.history.job != nil, pod, node
}

// lacksNode reports whether that pod of the Job is waiting to be scheduled.
func (t *tracker) lacksNode(pod types.UID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.history.pods, func(p podHistory) bool {
		return p.latest.UID == pod && !p.gone && p.latest.Spec.NodeName == ""
	})
}

func (t *tracker) abandon(why *result.Diagnosis) { t.update(func(*history) { t.hopeless = why }) }

func (t *tracker) abandoned() *result.Diagnosis {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.hopeless
}
