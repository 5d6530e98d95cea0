package clean

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/pkg/k8sjob"
)

// run is what one process left in one namespace. Several may have been given the same id.
type run struct {
	runKey
	// jobs includes a stand-in for each Job that is gone but has left pods.
	jobs []*batchv1.Job
}

type runKey struct{ namespace, id, owner string }

func groupRuns(jobs []batchv1.Job, pods []corev1.Pod) []*run {
	runs := map[runKey]*run{}
	seen := map[types.UID]bool{}
	add := func(job *batchv1.Job) {
		key := runKey{job.Namespace, job.Labels[k8sjob.RunIDLabel], job.Annotations[marks.OwnerAnnotation]}
		if runs[key] == nil {
			runs[key] = &run{runKey: key}
		}
		runs[key].jobs, seen[job.UID] = append(runs[key].jobs, job), true
	}
	for i := range jobs {
		if !marks.IsCopy("Job", &jobs[i]) {
			add(&jobs[i])
		}
	}
	for _, pod := range pods {
		if job := standIn(pod); job != nil && !seen[job.UID] && !marks.IsCopy("Job", job) {
			add(job)
		}
	}
	return slices.SortedFunc(maps.Values(runs), func(a, b *run) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.id, b.id), cmp.Compare(a.owner, b.owner))
	})
}

// standIn is nil unless a Job of a run made the pod and has let go of it. A pod whose Job
// is merely not among ours, such as one whose labels were removed to save it, is left.
func standIn(pod corev1.Pod) *batchv1.Job {
	name, uid := pod.Labels[batchv1.JobNameLabel], pod.Labels[batchv1.ControllerUidLabel]
	released := metav1.GetControllerOfNoCopy(&pod) == nil || pod.DeletionTimestamp != nil
	if name == "" || uid == "" || pod.GenerateName == "" || !released {
		return nil
	}
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{
		Name: name, Namespace: pod.Namespace, UID: types.UID(uid), Labels: pod.Labels, Annotations: pod.Annotations,
		CreationTimestamp: pod.CreationTimestamp,
	}}
}

// decision is whether to remove a run, and why.
type decision struct {
	remove bool
	// alive marks a run that is known to be going on.
	alive bool
	why   string
}

// signs is what is known of a run's life.
type signs struct {
	process marks.Status
	silence time.Duration
	// expired says that the silence breaks the promise of a heartbeat.
	expired bool
	// isBeating says that it was seen to write a heartbeat just now.
	isBeating bool
	// hasEnded says that the run itself let go of what it left.
	hasEnded bool
}

func (r *run) signs(process marks.Status, now time.Time) signs {
	objects := make([]metav1.Object, len(r.jobs))
	for i, job := range r.jobs {
		objects[i] = job
	}
	silence, expired := marks.Silence(objects, now)
	// A kept Job gets no more heartbeats, though its run may go on.
	kept := slices.ContainsFunc(r.jobs, func(job *batchv1.Job) bool { return job.Annotations[k8sjob.KeepAnnotation] != "" })
	return signs{process: process, silence: silence, expired: expired && !kept}
}

// decide removes only what is provably dead or was asked for by name.
func decide(runID string, options Options, s signs) decision {
	switch {
	case s.process == marks.Alive:
		return decision{alive: true, why: "it is still running on this machine"}
	case s.isBeating:
		return decision{alive: true, why: "it is still running elsewhere; give each job a run id of its own"}
	case options.OlderThan > 0 && s.silence < options.OlderThan:
		return decision{why: fmt.Sprintf("it was active %s ago", s.silence.Round(time.Second))}
	case s.hasEnded:
		return decision{remove: true, why: "it has ended"}
	case s.process == marks.Dead:
		return decision{remove: true, why: "its process has ended"}
	case s.expired:
		return decision{remove: true, why: fmt.Sprintf("its heartbeat stopped %s ago", s.silence.Round(time.Second))}
	case options.RunID != "":
		return decision{remove: true, why: "it was named"}
	}
	return decision{why: fmt.Sprintf("it may still be running elsewhere; if it is not, pass --run-id %s", runID)}
}
