// Package podsecurity makes pods fit the restricted Pod Security Standard.
package podsecurity

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// NonRootUser is the id that distroless images use.
const NonRootUser int64 = 65532

// Restrict fills in only what is unset, so an explicit violation still reaches the cluster's own check.
func Restrict(pod *corev1.PodSpec) {
	fill(&pod.SecurityContext, corev1.PodSecurityContext{})
	fill(&pod.SecurityContext.RunAsNonRoot, true)
	// Without an id, the kubelet refuses every image that defaults to root.
	fill(&pod.SecurityContext.RunAsUser, NonRootUser)
	fill(&pod.SecurityContext.SeccompProfile, corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			restrictContainer(&containers[i])
		}
	}
}

func restrictContainer(container *corev1.Container) {
	fill(&container.SecurityContext, corev1.SecurityContext{})
	fill(&container.SecurityContext.AllowPrivilegeEscalation, false)
	fill(&container.SecurityContext.Capabilities, corev1.Capabilities{})
	if capabilities := container.SecurityContext.Capabilities; !slices.Contains(capabilities.Drop, "ALL") {
		capabilities.Drop = append(capabilities.Drop, "ALL")
	}
}

func fill[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}
