package ready

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

func isFluxGroup(group string) bool { return strings.HasSuffix(group, ".toolkit.fluxcd.io") }

type fluxObject struct {
	Spec struct {
		Type    string `json:"type"`
		Suspend bool   `json:"suspend"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64              `json:"observedGeneration"`
		Conditions         []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// judgeFlux wants the condition Ready, for the current spec. kstatus would be content with an object that has no status yet.
func judgeFlux(object manifest.Object) (*diag.Unready, error) {
	flux, err := objects.As[fluxObject](object)
	if err != nil {
		return nil, err
	}
	// No controller writes a status for these.
	kind := object.GetKind()
	if kind == "Alert" || kind == "Provider" || kind == "HelmRepository" && flux.Spec.Type == "oci" {
		return nil, nil
	}

	// After a failure, only the conditions say which generation was tried.
	current := func(conditionType string) *metav1.Condition {
		condition := meta.FindStatusCondition(flux.Status.Conditions, conditionType)
		if condition == nil || cmp.Or(condition.ObservedGeneration, flux.Status.ObservedGeneration) != object.GetGeneration() {
			return nil
		}
		return condition
	}
	ready, stalled, reconciling := current("Ready"), current("Stalled"), current("Reconciling")
	switch {
	case isTrue(stalled):
		return &diag.Unready{Status: withMessage(stalled.Reason, stalled.Message), Failed: true}, nil
	case ready == nil && flux.Spec.Suspend:
		return &diag.Unready{Status: "it is suspended, so its current spec is not reconciled", Degraded: true}, nil
	case ready == nil:
		return &diag.Unready{Status: notSeenYet}, nil
	case !isTrue(ready):
		return &diag.Unready{Status: withMessage(ready.Reason, ready.Message)}, nil
	case isTrue(reconciling):
		return &diag.Unready{Status: withMessage(reconciling.Reason, reconciling.Message)}, nil
	}
	return nil, nil
}

func isTrue(condition *metav1.Condition) bool {
	return condition != nil && condition.Status == metav1.ConditionTrue
}
