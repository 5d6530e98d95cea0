package diag

import (
	"slices"
	"strings"

	"github.com/verify/verify/pkg/result"
)

// The codes that a caller's next step depends on.
const (
	codeQuotaQueued    = "quota-queued"
	codeCapacityQueued = "capacity-queued"
	codeJobQueued      = "job-queued"
	codeProbeFailing   = "probe-failing"
	codePodHeldOpen    = "pod-held-open"
)

// Queued reports whether d describes a wait in line: for quota, for a node or in Kueue. d may be nil.
func Queued(d *result.Diagnosis) bool {
	return hasCode(d, codeQuotaQueued, codeCapacityQueued, codeJobQueued)
}

// QueuedForQuota reports whether d describes a wait for quota that the run's other tests hold. d may be nil.
func QueuedForQuota(d *result.Diagnosis) bool { return hasCode(d, codeQuotaQueued) }

// ProbeFailing reports whether d describes a container that runs but fails a probe. d may be nil.
func ProbeFailing(d *result.Diagnosis) bool { return hasCode(d, codeProbeFailing) }

// PodHeldOpen reports whether d describes a pod that another container keeps running after its test. d may be nil.
func PodHeldOpen(d *result.Diagnosis) bool { return hasCode(d, codePodHeldOpen) }

// RefusedByAdmission reports whether d describes an object or a pod that a policy, a quota or a webhook has refused. d may be nil.
func RefusedByAdmission(d *result.Diagnosis) bool {
	return slices.ContainsFunc(describe(admissionRules()), func(rule Rule) bool { return hasCode(d, rule.Code) })
}

// LacksRoom reports whether d describes a pod that waits for quota, or for a node with room. d may be nil.
func LacksRoom(d *result.Diagnosis) bool {
	isOfRule := func(rule Rule) bool { return hasCode(d, rule.Code) && !Routine(d) }
	return slices.ContainsFunc(describe(schedulingRules()), isOfRule) || d != nil && strings.HasPrefix(d.Code, "quota-")
}

// FailsToMount reports whether d describes a volume that the kubelet keeps trying to mount. d may be nil.
func FailsToMount(d *result.Diagnosis) bool { return hasCode(d, codeMountFailed) }

func hasCode(d *result.Diagnosis, codes ...string) bool {
	return d != nil && slices.Contains(codes, d.Code)
}
