package diag

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/pkg/result"
)

func blockedJob(f Facts) *result.Diagnosis {
	if d := RefusedPod(f.Job.UID, f); d != nil && !f.suspended() {
		return d
	}
	return apply(jobRules(), f)
}

// RefusedPod says why the controller with that UID cannot create its pod, or is nil if its Events show no refusal.
func RefusedPod(controller types.UID, f Facts) *result.Diagnosis {
	attempts := f.eventsOf(controller).with("FailedCreate", "SuccessfulCreate")
	if attempts.reason() != "FailedCreate" {
		return nil
	}
	return apply(admissionRules(), refusal{message: strings.TrimPrefix(attempts.message(), "Error creating: "), ofPod: true, siblings: f.Siblings})
}

func (f Facts) suspended() bool { return f.Job.Spec.Suspend != nil && *f.Job.Spec.Suspend }

func jobRules() []rule[Facts] {
	return []rule[Facts]{
		{
			Rule{
				codeJobQueued, result.Progressing, "Kueue holds the Job until its queue has room.",
				"Wait, or look at the queue with `kubectl get workloads`.",
			},
			func(f Facts) *finding {
				queue := f.Job.Labels["kueue.x-k8s.io/queue-name"]
				return found("the Job waits in queue %q", queue).when(f.suspended() && queue != "")
			},
		},
		{
			Rule{"job-suspended", result.MayHeal, "The Job is suspended.", "Remove `suspend: true` from the manifest, or resume the Job."},
			func(f Facts) *finding { return found("the Job is suspended").when(f.suspended()) },
		},
		{
			Rule{
				"pod-awaited", result.Progressing, "The Job controller is at work: on a replacement pod, on the Job's result, or on this run's other tests.",
				"A replacement pod is delayed by 10 s, doubling with each failure.",
			},
			func(f Facts) *finding {
				if f.Job.Status.Failed > 0 {
					return found("an attempt failed; waiting for the Job controller's next one")
				}
				return found("waiting for the Job controller").when(f.Siblings.HavePods || f.Job.Status.Succeeded > 0)
			},
		},
		{
			Rule{
				"pod-not-created", result.MayHeal, "The Job has no pod, and no Event says why.",
				"Run `kubectl describe job` with a user that may read Events, and check that the controller manager is running.",
			},
			func(f Facts) *finding {
				seen := found("the Job has no pod yet").citing(f.Warnings...).citing(f.jobEvents().warnings()...)
				if slices.ContainsFunc(f.Warnings, func(w string) bool { return strings.Contains(w, "violate PodSecurity") }) {
					seen.cause += ", probably because it violates PodSecurity"
					seen.fixedBy("Set `podSecurity: restricted` on the test or under `defaults`.")
				}
				return seen
			},
		},
	}
}
