package application

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

const revisionAnnotation = "deployment.kubernetes.io/revision"

// snapshot is the application at one moment.
type snapshot struct {
	workloads []*workload
	// objects holds the workloads, the Services, and the ConfigMaps and Secrets that are deployed or that a pod reads.
	objects map[owner.Key]manifest.Object
	// revisions has the Deployment revision of each ReplicaSet.
	revisions map[types.UID]string
	// unchecked says what the user's rights did not allow a look at.
	unchecked []string
	clock     clock
}

// clock is the API server's time, to the second, and this machine's, at the moment of a snapshot.
type clock struct{ server, local time.Time }

// at is a time on the server's clock that is no later than a moment of this machine's.
func (c clock) at(local time.Time) time.Time {
	return c.server.Add(local.Sub(c.local)).Truncate(time.Second)
}

// workload is an object with the pods that it runs, directly or not.
type workload struct {
	key    owner.Key
	object manifest.Object
	pods   []*corev1.Pod
	// behind is the Service that selects its pods, if only that makes it a part of the application.
	behind owner.Key
	// maker is known only of a workload that is behind a Service, and only before the tests.
	maker maker
}

func (s *snapshot) workload(key owner.Key) *workload {
	at := slices.IndexFunc(s.workloads, func(w *workload) bool { return w.key == key })
	if at < 0 {
		return nil
	}
	return s.workloads[at]
}

// isOfOlderRevision reports whether a rollout has yet to replace the pod.
func (s *snapshot) isOfOlderRevision(w *workload, pod *corev1.Pod) bool {
	if classOf(w.key) != rolling {
		return false
	}
	observed, _, _ := unstructured.NestedInt64(w.object.Object, "status", "observedGeneration")
	if observed < w.object.GetGeneration() {
		return true // its controller has not yet said which revision is the current one
	}
	switch w.key.Kind {
	case "StatefulSet":
		current, _, _ := unstructured.NestedString(w.object.Object, "status", "updateRevision")
		return pod.Labels[appsv1.ControllerRevisionHashLabelKey] != current
	case "DaemonSet":
		return pod.Labels["pod-template-generation"] != w.object.GetAnnotations()[appsv1.DeprecatedTemplateGeneration]
	}
	// A paused Deployment gives a new template no revision.
	updated, _, _ := unstructured.NestedInt64(w.object.Object, "status", "updatedReplicas")
	if isPaused(w.object) && updated == 0 {
		return true
	}
	controller := metav1.GetControllerOfNoCopy(pod)
	return controller == nil || s.revisions[controller.UID] != w.object.GetAnnotations()[revisionAnnotation]
}

func isPaused(workload manifest.Object) bool {
	paused, _, _ := unstructured.NestedBool(workload.Object, "spec", "paused")
	return paused
}

// container is a container's spec with what the runtime says of it.
type container struct {
	corev1.Container
	status corev1.ContainerStatus
	// restartsAlways says that the kubelet starts it again even after an exit with 0.
	restartsAlways bool
}

func containersOf(pod *corev1.Pod) []container {
	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	var all []container
	for i, spec := range specsOf(&pod.Spec) {
		c := container{Container: spec}
		isInit := i < len(pod.Spec.InitContainers)
		c.restartsAlways = pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && !isInit
		// The sidecar of a Job's pod is meant to stop with it.
		if spec.RestartPolicy != nil && pod.Spec.RestartPolicy == corev1.RestartPolicyAlways {
			c.restartsAlways = *spec.RestartPolicy == corev1.ContainerRestartPolicyAlways
		}
		for _, status := range statuses {
			if status.Name == spec.Name {
				c.status = status
			}
		}
		all = append(all, c)
	}
	return all
}

// specsOf takes nil for a pod with no containers.
func specsOf(pod *corev1.PodSpec) []corev1.Container {
	if pod == nil {
		return nil
	}
	return slices.Concat(pod.InitContainers, pod.Containers)
}

func specNamed(pod *corev1.PodSpec, name string) (spec corev1.Container, found bool) {
	for _, spec := range specsOf(pod) {
		if spec.Name == name {
			return spec, true
		}
	}
	return corev1.Container{}, false
}

// started is zero for a container that is waiting to start.
func (c container) started() time.Time {
	switch state := c.status.State; {
	case state.Running != nil:
		return state.Running.StartedAt.Time
	case state.Terminated != nil:
		return state.Terminated.StartedAt.Time
	}
	return time.Time{}
}

func hasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
