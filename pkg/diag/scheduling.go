package diag

import (
	"cmp"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

// pending is a pod without a node.
type pending struct {
	Facts
	// message is the scheduler's, less what it says about preemption.
	message    string
	autoscaler events
}

func newPending(f Facts) pending {
	history := f.podEvents()
	message := cmp.Or(podCondition(f.Pod, corev1.PodScheduled).Message, history.with("FailedScheduling").message())
	message, _, _ = strings.Cut(message, " preemption:")
	return pending{f, message, history.with("TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp", "Nominated")}
}

func (p pending) unschedulable(why string, signs ...string) *finding {
	return found("the pod is unschedulable: %s", why).citing(p.message, p.autoscaler.message()).when(containsAny(p.message, signs...))
}

// sharesNomination covers for Karpenter, which tells at most ten pods at once that it is adding a node for them.
// It does tell each pod that it can add none for. A new node mends neither a gate nor a claim.
func (p pending) sharesNomination() bool {
	isRefused := len(p.podEvents().with("FailedScheduling").saying("Failed to schedule pod")) > 0
	lacksClaim := strings.Contains(strings.ToLower(p.message), "persistentvolumeclaim")
	lacksOnlyNode := p.message != "" && len(p.Pod.Spec.SchedulingGates) == 0 && !lacksClaim
	return p.Siblings.AwaitNewNode && len(p.autoscaler) == 0 && !isRefused && lacksOnlyNode
}

var shortage = regexp.MustCompile(`Insufficient [\w./-]*\w|Too many pods|didn't have free ports`)

func schedulingRules() []rule[pending] {
	return []rule[pending]{
		{
			Rule{"autoscaling", result.Progressing, "The autoscaler is adding a node for the pod.", ""},
			func(p pending) *finding {
				return found("the autoscaler is adding a node").citing(p.autoscaler.message(), p.message).
					when(p.autoscaler.reason() == "TriggeredScaleUp" || p.autoscaler.reason() == "Nominated" || p.sharesNomination())
			},
		},
		{
			Rule{"preempting", result.Progressing, "The scheduler is evicting other pods to make room.", ""},
			func(p pending) *finding {
				return found("room is being made on node %q", p.Pod.Status.NominatedNodeName).when(p.Pod.Status.NominatedNodeName != "")
			},
		},
		{
			Rule{
				"scheduling-gated", result.MayHeal, "The pod has scheduling gates.",
				"Remove `schedulingGates`, or check the controller that should lift them.",
			},
			func(p pending) *finding {
				if len(p.Pod.Spec.SchedulingGates) == 0 {
					return nil
				}
				return found("the pod is held by scheduling gate %q", p.Pod.Spec.SchedulingGates[0].Name)
			},
		},
		{
			Rule{"claim-missing", result.MayHeal, "A PersistentVolumeClaim does not exist.", "Create the claim, or correct `claimName`."},
			func(p pending) *finding {
				name := between(p.message, `persistentvolumeclaim "`, `"`)
				return found("PersistentVolumeClaim %q does not exist", name).citing(p.message).when(name != "")
			},
		},
		{
			Rule{
				"claim-unbound", result.MayHeal, "A PersistentVolumeClaim has no volume that the pod can use.",
				"Check the claim's storage class and provisioner with `kubectl describe pvc`.",
			},
			func(p pending) *finding {
				return found("a PersistentVolumeClaim is unbound: %s", strings.Join(claims(p.Pod), ", ")).citing(p.message).
					when(containsAny(p.message, "PersistentVolumeClaim", "PersistentVolume's node affinity", "persistent volumes", "volume node affinity"))
			},
		},
		{
			Rule{
				codeCapacityQueued, result.Progressing, "The nodes are full, partly with this run's other tests.",
				"Wait, or lower the tests' requests to run more at once.",
			},
			func(p pending) *finding {
				return found("queued behind this run's other tests for room on a node").citing(p.message).
					when(p.Siblings.HaveNodes && (shortage.MatchString(p.message) || strings.Contains(p.message, "anti-affinity")))
			},
		},
		{
			Rule{
				"unschedulable-resources", result.MayHeal, "No node has the room that the pod asks for.",
				"Lower `container.resources.requests`, or add capacity.",
			},
			func(p pending) *finding {
				lacks := shortage.FindAllString(p.message, -1)
				return p.unschedulable(strings.Join(lacks, ", "), lacks...)
			},
		},
		{
			Rule{
				"unschedulable-selector", result.MayHeal, "No node fits the pod's node selector, affinity or spread constraints.",
				"Compare `nodeSelector` and `affinity` with `kubectl get nodes --show-labels`.",
			},
			func(p pending) *finding {
				return p.unschedulable("no node matches its selector or affinity", "affinity", "selector", "topology spread")
			},
		},
		{
			Rule{"unschedulable-taint", result.MayHeal, "Every fitting node is tainted or cordoned.", "Add `pod.tolerations`, or uncordon a node."},
			func(p pending) *finding {
				return p.unschedulable("the nodes are tainted or cordoned", "taint", "were unschedulable")
			},
		},
		{
			Rule{"unschedulable", result.MayHeal, "The scheduler finds no node for another reason.", ""},
			func(p pending) *finding { return p.unschedulable("no node fits", p.message).when(p.message != "") },
		},
		{
			Rule{
				"scheduler-silent", result.MayHeal, "No scheduler has looked at the pod.",
				"Check `schedulerName`, and that this scheduler is running.",
			},
			func(p pending) *finding {
				return found("scheduler %q has not placed the pod", p.Pod.Spec.SchedulerName).citing(p.podEvents().warnings()...)
			},
		},
	}
}

func claims(pod *corev1.Pod) []string {
	var names []string
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			names = append(names, volume.PersistentVolumeClaim.ClaimName)
		} else if volume.Ephemeral != nil {
			names = append(names, volume.Name)
		}
	}
	return names
}
