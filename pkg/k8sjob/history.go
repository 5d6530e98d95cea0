package k8sjob

import (
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// history is what has been seen of one Job. Updates may reach it in any order,
// any number of times, or not at all.
type history struct {
	deciding []string
	job      *batchv1.Job
	jobGone  bool
	pods     []podHistory
	events   map[types.UID]*corev1.Event
}

// podHistory keeps the moments that matter, since later states of a pod, such
// as its deletion, hide how it ended.
type podHistory struct {
	latest *corev1.Pod
	gone   bool
	// ended is the earliest state in which the pod was over, or its test had succeeded.
	ended *corev1.Pod
	// crashed is the latest state in which a container had failed with the pod undisturbed.
	crashed *corev1.Pod
	// started says that a deciding container has run.
	started bool
}

// older reports whether a is an earlier state of the object than b.
func older(a, b metav1.Object) bool {
	order, err := resourceversion.CompareResourceVersion(a.GetResourceVersion(), b.GetResourceVersion())
	return err == nil && order < 0
}

func (h *history) seeJob(job *batchv1.Job, deleted bool) {
	if h.job != nil && h.job.UID != job.UID {
		return
	}
	if h.job == nil || !older(job, h.job) {
		h.job = job
	}
	h.jobGone = h.jobGone || deleted
}

func (h *history) seePod(pod *corev1.Pod, deleted bool) {
	at := slices.IndexFunc(h.pods, func(p podHistory) bool { return p.latest.UID == pod.UID })
	if at < 0 {
		at, h.pods = len(h.pods), append(h.pods, podHistory{latest: pod})
	}
	p := &h.pods[at]
	if !older(pod, p.latest) {
		p.latest = withPullErrorsOf(p.latest, pod)
	}
	p.gone = p.gone || deleted
	p.started = p.started || hasStarted(pod, h.deciding)
	if awaitsPhase(pod) {
		return
	}
	if (isOver(pod) || allExitedZero(pod, h.deciding)) && (p.ended == nil || older(pod, p.ended)) {
		p.ended = pod
	}
	if failedContainer(pod, h.deciding) != "" && !isDisturbed(pod) && (p.crashed == nil || older(p.crashed, pod)) {
		p.crashed = pod
	}
}

func (h *history) seeEvent(event *corev1.Event) {
	if h.events == nil {
		h.events = map[types.UID]*corev1.Event{}
	}
	if known := h.events[event.UID]; known == nil || !older(event, known) {
		h.events[event.UID] = event
	}
}

// withPullErrorsOf carries the cause of a failed pull over into the back-off,
// as kubelets before 1.32 do not.
func withPullErrorsOf(before, pod *corev1.Pod) *corev1.Pod {
	const marker = "ErrImagePull: "
	for _, status := range allStatuses(pod) {
		now, was := status.State.Waiting, statusOf(before, status.Name).State.Waiting
		if now == nil || was == nil || now.Reason != "ImagePullBackOff" || strings.Contains(now.Message, marker) {
			continue
		}
		_, cause, known := strings.Cut(was.Reason+": "+was.Message, marker)
		if known {
			pod = pod.DeepCopy()
			statusOf(pod, status.Name).State.Waiting.Message += ": " + marker + cause
		}
	}
	return pod
}

// view is a history at one moment, less the pods of any other Job of that name.
type view struct {
	deciding []string
	job      *batchv1.Job
	jobGone  bool
	pods     []podHistory
	events   []*corev1.Event
}

func (h *history) view() view {
	v := view{deciding: h.deciding, job: h.job, jobGone: h.jobGone, events: slices.Collect(maps.Values(h.events))}
	for _, p := range h.pods {
		if h.job != nil && belongsTo(p.latest, h.job) {
			v.pods = append(v.pods, p)
		}
	}
	return v
}

// belongsTo also accepts a pod that was orphaned by the Job's deletion, but none that another controller owns.
func belongsTo(pod *corev1.Pod, job *batchv1.Job) bool {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		return owner.UID == job.UID
	}
	return pod.Labels[batchv1.ControllerUidLabel] == string(job.UID) && strings.HasPrefix(pod.GenerateName, job.Name+"-")
}
