package ready

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/pkg/k8sjob"
)

// mayBeTooEarly reports whether the container started before another pod was there for it, such as its database.
// Nothing says which pods it needs, so any in its namespace counts. lag is how long a pod takes to be reachable once it is ready.
func (c crash) mayBeTooEarly(all []*corev1.Pod, lag time.Duration) bool {
	return slices.ContainsFunc(all, func(other *corev1.Pod) bool {
		if !c.mayNeed(other) {
			return false
		}
		ofOther := slices.DeleteFunc(crashesOf(other), func(theirs crash) bool { return !theirs.isDown() })
		if len(ofOther) == 0 {
			return c.startedBefore(other, lag)
		}
		// A pod that crashes too is on its way only if it has such an excuse itself. Two with the same bug have none.
		return slices.ContainsFunc(all, func(third *corev1.Pod) bool {
			return ofOther[0].mayNeed(third) && len(crashesOf(third)) == 0 && ofOther[0].startedBefore(third, lag)
		})
	})
}

// mayNeed is false of the pod's own replicas, and of pods that serve nobody.
func (c crash) mayNeed(other *corev1.Pod) bool {
	own, theirs := metav1.GetControllerOfNoCopy(c.pod), metav1.GetControllerOfNoCopy(other)
	isReplica := other.UID == c.pod.UID || own != nil && theirs != nil && own.UID == theirs.UID
	isTest := other.Labels[k8sjob.ManagedByLabel] == k8sjob.ManagedBy
	return !isReplica && !isTest && other.DeletionTimestamp == nil && other.Status.Phase != corev1.PodFailed
}

// startedBefore reports whether the run that crashed began before the other pod was ready or, for a migration, had completed.
func (c crash) startedBefore(other *corev1.Pod, lag time.Duration) bool {
	started := c.exit.StartedAt.Time
	isServer := other.Spec.RestartPolicy == corev1.RestartPolicyAlways
	if !hasEnded(other) && (!isServer || !IsReady(other)) {
		// One that has been stuck for long is not on its way.
		return started.Sub(other.CreationTimestamp.Time) < DefaultLimit
	}
	// The condition changes when a server becomes ready, and when a Job's pod completes.
	return slices.ContainsFunc(other.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && started.Before(condition.LastTransitionTime.Add(lag))
	})
}
