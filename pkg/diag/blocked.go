package diag

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

// Blocked says what keeps f.Pod from running to its end or, without a pod, what
// keeps f.Job from making one. It is nil when nothing does.
func Blocked(f Facts) *result.Diagnosis {
	switch {
	case f.Pod == nil:
		return blockedJob(f)
	case f.Pod.Status.Phase == corev1.PodSucceeded || f.Pod.Status.Phase == corev1.PodFailed:
		return nil
	case f.Pod.Spec.NodeName == "":
		return apply(schedulingRules(), newPending(f))
	}
	history := f.podEvents()
	all := []*result.Diagnosis{apply(runningRules(), f)}
	for _, c := range containersOf(f.Pod) {
		if c.State.Running == nil && c.State.Terminated == nil {
			all = append(all, blockedContainer(starting{pod: f.Pod, container: c, events: history}))
		}
	}
	// One container being pulled says more than the others waiting for it.
	if i := slices.IndexFunc(all, func(d *result.Diagnosis) bool { return d != nil && d.Code == codePulling }); i >= 0 {
		all[0], all[i] = all[i], all[0]
	}
	return Worst(all...)
}

func blockedContainer(s starting) *result.Diagnosis {
	if failure, failed := s.pullFailure(); failed {
		return apply(pullRules(), failure)
	}
	return apply(startRules(), s)
}

// Routine reports whether d describes a step that healthy pods go through too,
// and so is worth a mention only if it lasts.
func Routine(d *result.Diagnosis) bool {
	return slices.Contains([]string{
		"pod-awaited", "pod-not-created", "scheduler-silent", "kubelet-silent", "starting", codePulling, codePodHeldOpen,
		"not-ready", "object-missing", "service-no-endpoints", "check-pending",
	}, d.Code)
}
