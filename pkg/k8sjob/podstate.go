package k8sjob

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

func allStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// statusOf is empty for a container that the kubelet has not reported.
func statusOf(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, list := range [][]corev1.ContainerStatus{pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses} {
		for i := range list {
			if list[i].Name == name {
				return list[i]
			}
		}
	}
	return corev1.ContainerStatus{}
}

func podConditionIs(pod *corev1.Pod, kind corev1.PodConditionType, status corev1.ConditionStatus) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind && c.Status == status })
}

func isOver(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func isDisturbed(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || pod.Status.Reason != "" || podConditionIs(pod, corev1.DisruptionTarget, corev1.ConditionTrue)
}

// awaitsPhase reports whether the sandbox is down while the phase is still withheld.
// The kubelet may have stopped the pod, and gives its reason only with the phase.
func awaitsPhase(pod *corev1.Pod) bool {
	return !isOver(pod) && podConditionIs(pod, corev1.PodReadyToStartContainers, corev1.ConditionFalse)
}

// endedUnaided reports whether this state alone shows that the kubelet did not stop the test.
// When it stops a pod it takes the sandbox down before it reports; only a probe or a hook kills a single container.
func endedUnaided(pod *corev1.Pod, deciding []string) bool {
	return podConditionIs(pod, corev1.PodReadyToStartContainers, corev1.ConditionTrue) && !canBeKilled(pod, deciding)
}

func canBeKilled(pod *corev1.Pod, deciding []string) bool {
	return slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool {
		return slices.Contains(deciding, c.Name) && (c.LivenessProbe != nil || c.StartupProbe != nil || c.Lifecycle != nil && c.Lifecycle.PostStart != nil)
	})
}

// hasRun is false for the exit that a kubelet makes up for a container that never started.
func hasRun(status corev1.ContainerStatus) bool {
	ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
	return status.State.Running != nil || ended != nil && ended.Reason != "ContainerStatusUnknown"
}

func hasStarted(pod *corev1.Pod, deciding []string) bool {
	return slices.ContainsFunc(deciding, func(name string) bool { return hasRun(statusOf(pod, name)) })
}

func allExitedZero(pod *corev1.Pod, deciding []string) bool {
	return len(deciding) > 0 && !slices.ContainsFunc(deciding, func(name string) bool {
		ended := statusOf(pod, name).State.Terminated
		return ended == nil || ended.ExitCode != 0
	})
}

func isNativeSidecar(container corev1.Container) bool {
	return container.RestartPolicy != nil && *container.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// failedContainer names the first ordinary init container or deciding container whose latest exit was not 0.
func failedContainer(pod *corev1.Pod, deciding []string) string {
	var names []string
	for _, container := range pod.Spec.InitContainers {
		if !isNativeSidecar(container) {
			names = append(names, container.Name)
		}
	}
	for _, name := range append(names, deciding...) {
		status := statusOf(pod, name)
		if ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); ended != nil && ended.ExitCode != 0 {
			return name
		}
	}
	return ""
}
