package diag

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

// Disrupted says what stopped f.Pod from outside, or is nil if nothing did.
// gone says that the pod no longer exists.
func Disrupted(f Facts, gone bool) *result.Diagnosis {
	d := disruption{Facts: f, gone: gone}
	if target := podCondition(f.Pod, corev1.DisruptionTarget); target.Status == corev1.ConditionTrue {
		d.target = target
	}
	// A pod that the kubelet stops may yet be reported as Succeeded, if its test
	// exits 0 on SIGTERM. Then only the Events tell.
	for _, c := range containersOf(f.Pod) {
		if state := c.State.Terminated; state != nil && slices.Contains(f.Main, c.Name) {
			d.eviction = f.podEvents().with("Evicted").message()
			if kill, probe := f.killOf(c, state); kill != "" && probe == "" {
				d.kill = kill
			}
		}
	}
	return apply(disruptionRules(), d)
}

type disruption struct {
	Facts
	gone   bool
	target corev1.PodCondition
	// eviction and kill quote the kubelet's Events.
	eviction, kill string
}

func (d disruption) seen(format string, args ...any) *finding {
	return found(format, args...).citing(d.target.Message, d.Pod.Status.Message, d.eviction)
}

func disruptionRules() []rule[disruption] {
	return []rule[disruption]{
		{
			Rule{"pod-preempted", result.Hopeless, "A pod of higher priority took the pod's place.", "Run the test again, or give it a higher `pod.priorityClassName`."},
			func(d disruption) *finding {
				return d.seen("the pod was preempted").when(d.target.Reason == "PreemptionByScheduler" || d.Pod.Status.Reason == "Preempting")
			},
		},
		{
			Rule{
				"pod-evicted", result.Hopeless, "The pod was evicted, by a drain or by a node that is short of memory or disk.",
				"Run the test again. If it used too much, raise its requests and limits.",
			},
			func(d disruption) *finding {
				evicted := d.seen("the pod was evicted").when(d.Pod.Status.Reason == "Evicted" || d.eviction != "" || d.target.Reason == "EvictionByEvictionAPI")
				if strings.Contains(d.Pod.Status.Message+d.eviction, "The node ") {
					return evicted.blaming(d.Pod.Spec.NodeName)
				}
				return evicted
			},
		},
		{
			Rule{"node-lost", result.Hopeless, "The pod's node went away, shut down or was tainted.", "Check the node, and run the test again."},
			func(d disruption) *finding {
				return d.seen("the pod was lost with node %q", d.Pod.Spec.NodeName).blaming(d.Pod.Spec.NodeName).when(
					slices.Contains([]string{"DeletionByTaintManager", "DeletionByPodGC", "TerminationByKubelet"}, d.target.Reason) ||
						slices.Contains([]string{"NodeLost", "NodeShutdown", "Shutdown", "Terminated"}, d.Pod.Status.Reason))
			},
		},
		{
			Rule{
				"pod-deleted", result.Hopeless, "Someone else deleted the pod before it ended. Its exit code then proves nothing.",
				"Find out what deletes pods in this namespace, and run the test again.",
			},
			func(d disruption) *finding {
				return d.seen("pod %s was deleted before it ended", d.Pod.Name).when(d.gone || d.Pod.DeletionTimestamp != nil)
			},
		},
		{
			Rule{"pod-stopped", result.Hopeless, "The node rejected or stopped the pod for a reason that no other rule knows.", ""},
			func(d disruption) *finding {
				reason := cmp.Or(d.Pod.Status.Reason, d.target.Reason)
				return d.seen("the pod was stopped: %s", cmp.Or(reason, d.kill)).citing(d.podWarnings()...).
					when(d.kill != "" || d.target.Type != "" || reason != "" && d.Pod.Status.Phase == corev1.PodFailed)
			},
		},
	}
}
