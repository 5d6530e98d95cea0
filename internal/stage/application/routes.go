package application

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
)

// longestRouteLag is how long after a pod has become ready a busy node may still lack the route to it.
const longestRouteLag = 15 * time.Second

// reroutedServices are those with a pod that has only just become ready, or has yet to.
func (s *snapshot) reroutedServices() []*corev1.Service {
	isNew := func(pod *corev1.Pod) bool {
		return !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			isReady := c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
			return isReady && s.clock.server.Sub(c.LastTransitionTime.Time) > longestRouteLag
		})
	}
	var newPods []*corev1.Pod
	for _, w := range s.workloads {
		for _, pod := range w.pods {
			if isNew(pod) {
				newPods = append(newPods, pod)
			}
		}
	}
	var rerouted []*corev1.Service
	for _, key := range slices.SortedFunc(maps.Keys(s.objects), compareKeys) {
		object := s.objects[key]
		if classOf(key) != service || !slices.ContainsFunc(newPods, func(pod *corev1.Pod) bool { return selects(object, pod) }) {
			continue
		}
		if typed, err := objects.As[corev1.Service](object); err == nil {
			rerouted = append(rerouted, typed)
		}
	}
	return rerouted
}
