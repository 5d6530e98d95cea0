package diag

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

func runningRules() []rule[Facts] {
	return []rule[Facts]{
		{
			Rule{"node-unreachable", result.MayHeal, "The pod's node has stopped reporting.", "Check the node with `kubectl describe node`."},
			func(f Facts) *finding {
				// Only the node controller marks a pod unready while its containers stand as ready.
				markedUnready := podCondition(f.Pod, corev1.PodReady).Status == corev1.ConditionFalse &&
					podCondition(f.Pod, corev1.ContainersReady).Status == corev1.ConditionTrue && len(f.Pod.Spec.ReadinessGates) == 0
				return found("node %q has stopped reporting", f.Pod.Spec.NodeName).citing(f.podWarnings()...).
					blaming(f.Pod.Spec.NodeName).when(markedUnready)
			},
		},
		{
			Rule{
				"crash-loop", result.MayHeal, "A container that the test waits for keeps exiting and being restarted.",
				"",
			},
			func(f Facts) *finding {
				if f.testHasStarted() {
					return nil // a sidecar does not decide
				}
				for _, c := range containersOf(f.Pod) {
					last := c.State.Terminated
					if c.waiting().Reason == "CrashLoopBackOff" {
						last = c.LastTerminationState.Terminated
					} else if c.RestartCount == 0 || last != nil && last.ExitCode == 0 {
						continue
					}
					if last != nil && !f.restartsAreAttempts(c) {
						ended := apply(exitRules(), newExit(f, c, last, nil))
						return found("%s is in a crash loop", c).citing(ended.Cause, fmt.Sprintf("restarts: %d", c.RestartCount)).citing(ended.Evidence...)
					}
				}
				return nil
			},
		},
		{
			Rule{
				codeProbeFailing, result.MayHeal, "A probe keeps a container from counting as started or ready, and something waits for that.",
				"Check the probe's port, path or command, and that the server listens on 0.0.0.0, not only on localhost.",
			},
			func(f Facts) *finding {
				for _, c := range containersOf(f.Pod) {
					started := c.Started != nil && *c.Started
					// Nothing waits for the readiness of a Job's pod.
					awaited := f.Job == nil && !c.Ready || c.init && !started && !f.testHasStarted()
					if failure := f.failingProbe(c); awaited && failure != "" {
						return found("a probe of %s is failing", c).citing(failure)
					}
				}
				return nil
			},
		},
		{
			Rule{
				codePodHeldOpen, result.MayHeal, "The test has ended, but another container keeps its pod running. Only a Job with several pods or retries waits for that.",
				"Make it a native sidecar (an init container with `restartPolicy: Always`), or set `mesh: off` if it is a mesh proxy.",
			},
			func(f Facts) *finding {
				holder := ""
				for _, c := range containersOf(f.Pod) {
					if isMain := slices.Contains(f.Main, c.Name); isMain && c.State.Terminated == nil {
						return nil
					} else if !isMain && !c.init && c.State.Running != nil {
						holder = c.Name
					}
				}
				return found("the test has ended, but container %q holds its pod open", holder).when(holder != "" && len(f.Main) > 0)
			},
		},
	}
}

// restartsAreAttempts reports whether the Job's backoffLimit will end the container's restarts.
func (f Facts) restartsAreAttempts(c container) bool {
	return f.Job != nil && f.Pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && slices.Contains(f.Main, c.Name)
}

func (f Facts) testHasStarted() bool {
	return slices.ContainsFunc(containersOf(f.Pod), func(c container) bool {
		return slices.Contains(f.Main, c.Name) && (c.State.Running != nil || c.State.Terminated != nil)
	})
}
