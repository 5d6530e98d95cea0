package endings

import (
	"context"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/podlog"
)

const keptLines = 20

// Record is what has been seen of one target.
type Record struct {
	Target
	client kubernetes.Interface
	since  time.Time
	stop   context.CancelFunc

	mu sync.Mutex
	// job is the last state of the latest Job of that name, and isGone says that no later state will come.
	job    *batchv1.Job
	isGone bool

	// reading is held while a log is read, and guards the fields below it.
	reading sync.Mutex
	// pod is the last state of the newest pod.
	pod *corev1.Pod
	// output is of the last container that was seen to fail or to be stopped, and outputOf is the UID of its Job.
	output   []string
	outputOf types.UID
}

// Job returns the last state that was seen, or nil. With isGone, no later one will be.
func (r *Record) Job() (job *batchv1.Job, isGone bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.job, r.isGone
}

// Note adds a state that was read before the record began, in case the Job was gone by then.
func (r *Record) Note(job *batchv1.Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.job == nil {
		r.job = job
	}
}

func (r *Record) seeJob(job *batchv1.Job, isDeleted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !job.CreationTimestamp.Time.Before(r.since) {
		r.job, r.isGone = job, isDeleted
	}
}

func (r *Record) seeJobList(jobs []*batchv1.Job, _ time.Time) {
	if len(jobs) > 0 {
		r.seeJob(jobs[0], false)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isGone = r.job != nil
}

// seePod reads the output at the first sign of a bad end, since the log goes with the pod.
func (r *Record) seePod(ctx context.Context, pod *corev1.Pod) {
	if pod.CreationTimestamp.Time.Before(r.since) {
		return
	}
	r.reading.Lock()
	defer r.reading.Unlock()
	if r.pod == nil || !pod.CreationTimestamp.Before(&r.pod.CreationTimestamp) {
		r.pod = pod
	}
	if container := toBlame(pod, pod.DeletionTimestamp != nil); container != "" {
		r.read(ctx, pod, container)
	}
}

// toBlame names a container that has failed or, in a pod that is given up on, still runs. It is empty if there is none.
func toBlame(pod *corev1.Pod, isGivenUp bool) string {
	running := ""
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		exit := status.State.Terminated
		if status.State.Waiting != nil {
			exit = status.LastTerminationState.Terminated
		}
		if exit != nil && exit.ExitCode != 0 {
			return status.Name
		}
		isSidecar := slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool {
			return c.Name == status.Name && c.RestartPolicy != nil
		})
		if isGivenUp && running == "" && status.State.Running != nil && !isSidecar {
			running = status.Name
		}
	}
	return running
}

func (r *Record) read(ctx context.Context, pod *corev1.Pod, container string) {
	output := podlog.Tail(ctx, r.client, pod, container, false, keptLines)
	if len(output) == 0 {
		return
	}
	r.output, r.outputOf = output, ""
	if controller := metav1.GetControllerOfNoCopy(pod); controller != nil {
		r.outputOf = controller.UID
	}
}

// FailureOutput is the end of what the target printed, unless it has succeeded. It is empty if nothing could be read.
func (r *Record) FailureOutput(ctx context.Context) []string {
	job, _ := r.Job()
	r.reading.Lock()
	defer r.reading.Unlock()
	if r.pod == nil || job == nil && r.pod.Status.Phase == corev1.PodSucceeded || job != nil && job.Status.CompletionTime != nil {
		return nil
	}
	if container := toBlame(r.pod, true); container != "" {
		r.read(ctx, r.pod, container)
	}
	if job != nil && job.UID != r.outputOf {
		return nil
	}
	return r.output
}
