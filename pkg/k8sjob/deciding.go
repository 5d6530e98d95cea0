package k8sjob

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// DecidingContainers are those of the Job whose exit is the verdict. A caller may change them before the plan is run.
func (p *Plan) DecidingContainers() []*corev1.Container {
	var deciding []*corev1.Container
	containers := p.Job.Spec.Template.Spec.Containers
	for i := range containers {
		if slices.Contains(p.deciding, containers[i].Name) {
			deciding = append(deciding, &containers[i])
		}
	}
	return deciding
}
