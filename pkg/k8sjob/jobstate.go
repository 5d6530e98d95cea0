package k8sjob

import (
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// trueCondition returns the first condition of those kinds that holds, or nil.
func trueCondition(job *batchv1.Job, kinds ...batchv1.JobConditionType) *batchv1.JobCondition {
	for i, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue && slices.Contains(kinds, condition.Type) {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

func failureOf(job *batchv1.Job) *batchv1.JobCondition {
	return trueCondition(job, batchv1.JobFailureTarget, batchv1.JobFailed)
}

func claimsSuccess(job *batchv1.Job) bool {
	return trueCondition(job, batchv1.JobSuccessCriteriaMet, batchv1.JobComplete) != nil
}

// isSingleShot reports whether the Job allows one pod and no retry, so that its containers' exit is final.
func isSingleShot(job *batchv1.Job) bool {
	spec := job.Spec
	restarts := func(c corev1.Container) bool { return c.RestartPolicy != nil || len(c.RestartPolicyRules) > 0 }
	restartsInit := func(c corev1.Container) bool {
		return len(c.RestartPolicyRules) > 0 || restarts(c) && !isNativeSidecar(c)
	}
	return ptr.Deref(spec.BackoffLimit, 6) == 0 && ptr.Deref(spec.Completions, 1) == 1 && ptr.Deref(spec.Parallelism, 1) == 1 &&
		spec.PodFailurePolicy == nil && spec.SuccessPolicy == nil && spec.BackoffLimitPerIndex == nil &&
		ptr.Deref(spec.ManagedBy, batchv1.JobControllerName) == batchv1.JobControllerName &&
		spec.Template.Spec.RestartPolicy == corev1.RestartPolicyNever &&
		!slices.ContainsFunc(spec.Template.Spec.Containers, restarts) && !slices.ContainsFunc(spec.Template.Spec.InitContainers, restartsInit)
}

// completionIndex is empty unless the pod's Job is Indexed.
func completionIndex(pod *corev1.Pod) string {
	return pod.Annotations[batchv1.JobCompletionIndexAnnotation]
}

// suffice reports whether these successful pods alone satisfy the Job. The controller's own
// count can include a pod that was deleted and exited 0 on SIGTERM.
func suffice(job *batchv1.Job, pods []*corev1.Pod) bool {
	if len(pods) == 0 {
		return false
	}
	if ptr.Deref(job.Spec.CompletionMode, batchv1.NonIndexedCompletion) != batchv1.IndexedCompletion {
		// A work queue has no number of completions, and each of its workers counts.
		return len(pods) >= int(ptr.Deref(job.Spec.Completions, job.Status.Succeeded))
	}
	done := map[int]bool{}
	for _, pod := range pods {
		if index, err := strconv.Atoi(completionIndex(pod)); err == nil {
			done[index] = true
		}
	}
	return len(done) >= int(ptr.Deref(job.Spec.Completions, 1)) ||
		job.Spec.SuccessPolicy != nil && slices.ContainsFunc(job.Spec.SuccessPolicy.Rules, func(rule batchv1.SuccessPolicyRule) bool {
			return meetsRule(rule, done)
		})
}

func meetsRule(rule batchv1.SuccessPolicyRule, done map[int]bool) bool {
	wanted, met := len(done), len(done)
	if rule.SucceededIndexes != nil {
		wanted, met = 0, 0
		// The API server has checked that it reads like "0,2-4".
		for interval := range strings.SplitSeq(*rule.SucceededIndexes, ",") {
			bounds := strings.Split(interval, "-")
			first, _ := strconv.Atoi(bounds[0])
			last, _ := strconv.Atoi(bounds[len(bounds)-1])
			for index := first; index <= last; index++ {
				wanted++
				if done[index] {
					met++
				}
			}
		}
	}
	if rule.SucceededCount != nil {
		wanted = int(*rule.SucceededCount)
	}
	return met >= wanted
}
