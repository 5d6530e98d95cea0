package owner

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

func isPod(object manifest.Object) bool {
	return object.GetAPIVersion() == "v1" && object.GetKind() == "Pod"
}

// runsOnce reports whether the object is a Pod or a Job, whose pods no controller replaces when it changes.
func runsOnce(object manifest.Object) bool {
	return isPod(object) || object.GetAPIVersion() == "batch/v1" && object.GetKind() == "Job"
}

// podOf is a Pod, or the template of a Job. It is empty for an object of another shape, which the server explains.
func podOf(object manifest.Object) corev1.Pod {
	if isPod(object) {
		pod, _ := objects.As[corev1.Pod](object)
		return *pod
	}
	job, _ := objects.As[batchv1.Job](object)
	return corev1.Pod{ObjectMeta: job.Spec.Template.ObjectMeta, Spec: job.Spec.Template.Spec}
}

func stampOf(object manifest.Object) string {
	return podOf(object).Annotations[manifest.StampAnnotation]
}

func removeStamp(object manifest.Object) {
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", manifest.StampAnnotation)
	unstructured.RemoveNestedField(object.Object, "spec", "template", "metadata", "annotations", manifest.StampAnnotation)
}

// hasOtherImage passes over the containers that only the live object has, such as an injected sidecar.
func hasOtherImage(live, wanted manifest.Object) bool {
	liveSpec, wantedSpec := podOf(live).Spec, podOf(wanted).Spec
	images := map[string]string{}
	for _, container := range slices.Concat(liveSpec.InitContainers, liveSpec.Containers) {
		images[container.Name] = container.Image
	}
	return slices.ContainsFunc(slices.Concat(wantedSpec.InitContainers, wantedSpec.Containers), func(container corev1.Container) bool {
		return images[container.Name] != container.Image
	})
}

// HasFailed reports whether a Pod or Job has.
func HasFailed(live manifest.Object) bool {
	if isPod(live) {
		return podOf(live).Status.Phase == corev1.PodFailed
	}
	job, _ := objects.As[batchv1.Job](live) // the server wrote it
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobFailed || c.Type == batchv1.JobFailureTarget)
	})
}

const (
	otherImage  = "has another image"
	olderConfig = "has read older config"
)

// whyRunAgain says why a Pod or Job of ours has to be replaced. It is empty if an update may do.
func whyRunAgain(live, wanted manifest.Object) string {
	switch {
	case !runsOnce(live):
		return ""
	case hasOtherImage(live, wanted):
		return otherImage
	case stampOf(live) != stampOf(wanted):
		return olderConfig
	case HasFailed(live):
		return "has failed"
	}
	return ""
}

// whyOutdated says why someone else's Pod or Job is not what is wanted, and no update would make it so. configs are live objects.
func whyOutdated(live, wanted manifest.Object, configs []manifest.Object) string {
	// The kubelet restarts a running container whose image has changed, but not one that has done its work.
	hasDoneWork := !isPod(live) || podOf(live).Status.Phase == corev1.PodSucceeded
	if hasDoneWork && hasOtherImage(live, wanted) {
		return otherImage
	}
	if stamp := stampOf(live); stamp != "" {
		if stamp != stampOf(wanted) {
			return olderConfig
		}
		return ""
	}
	for _, config := range (manifest.Configs{Objects: configs}).ReadBy(wanted) {
		if hasChangedSinceRead(config, live) {
			return olderConfig
		}
	}
	return ""
}

// hasChangedSinceRead goes by the times in a ConfigMap or Secret, and in the Pod or Job that reads it.
func hasChangedSinceRead(config, reader manifest.Object) bool {
	changedAt := dataChangedAt(config).Time
	if isPod(reader) {
		return slices.ContainsFunc(podOf(reader).Status.ContainerStatuses, func(container corev1.ContainerStatus) bool {
			running, ended := container.State.Running, container.State.Terminated
			return running != nil && changedAt.After(running.StartedAt.Time) || ended != nil && changedAt.After(ended.StartedAt.Time)
		})
	}
	job, _ := objects.As[batchv1.Job](reader) // the server wrote it
	if changedAt.After(config.GetCreationTimestamp().Time) {
		return changedAt.After(job.CreationTimestamp.Time)
	}
	// A Job that is created just before its config waits for it.
	return job.Status.CompletionTime != nil && changedAt.After(job.Status.CompletionTime.Time)
}
