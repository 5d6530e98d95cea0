package ready

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

const argoGroup = "argoproj.io"

// notSeenYet is the status of an object whose own status is about an earlier spec.
const notSeenYet = "its controller has not seen it yet"

// argoSources say what an Argo CD Application deploys. They are only compared, so their shape does not matter.
type argoSources struct {
	Source  any `json:"source"`
	Sources any `json:"sources"`
}

type argoApplication struct {
	Spec argoSources `json:"spec"`
	// Operation is set from when a sync is asked for until it has ended.
	Operation *struct{} `json:"operation"`
	Status    struct {
		Health struct {
			Status  string `json:"status"`
			Message string `json:"message"`
		} `json:"health"`
		Sync struct {
			Status     string      `json:"status"`
			ComparedTo argoSources `json:"comparedTo"`
		} `json:"sync"`
		OperationState struct {
			Phase   string `json:"phase"`
			Message string `json:"message"`
		} `json:"operationState"`
		Conditions []struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"conditions"`
	} `json:"status"`
}

// judgeArgoApplication wants it Healthy and Synced, with no operation running or failed.
// Nothing is hopeless, since the next commit or retry may mend it.
func judgeArgoApplication(object manifest.Object) (*diag.Unready, error) {
	application, err := objects.As[argoApplication](object)
	if err != nil {
		return nil, err
	}
	status := application.Status
	health, operation := status.Health, status.OperationState
	_, awaitsRefresh := object.GetAnnotations()["argocd.argoproj.io/refresh"]
	switch {
	case health.Status == "" && status.Sync.Status == "" && len(status.Conditions) == 0:
		return &diag.Unready{Status: notSeenYet}, nil
	case awaitsRefresh || !status.Sync.ComparedTo.standFor(application.Spec):
		return &diag.Unready{Status: "Argo CD has not yet compared it with its current source"}, nil
	case application.Operation != nil || operation.Phase == "Running" || operation.Phase == "Terminating":
		return &diag.Unready{Status: withMessage("a sync is under way", operation.Message)}, nil
	case operation.Phase == "Failed" || operation.Phase == "Error":
		return &diag.Unready{Status: withMessage("its last sync has failed", operation.Message), Degraded: true}, nil
	case health.Status == "Healthy" && status.Sync.Status == "Synced":
		return nil, nil
	}

	state := fmt.Sprintf("its health is %s, and its sync status %s", cmp.Or(health.Status, "Unknown"), cmp.Or(status.Sync.Status, "Unknown"))
	unready := &diag.Unready{Status: withMessage(state, health.Message), Degraded: health.Status == "Degraded"}
	for _, condition := range status.Conditions {
		if strings.HasSuffix(condition.Type, "Error") {
			unready.Status += "; " + withMessage(condition.Type, condition.Message)
			unready.Degraded = true
		}
	}
	return unready, nil
}

// standFor reports whether the sources that were compared are those of the spec. An Application has no observedGeneration.
func (compared argoSources) standFor(spec argoSources) bool {
	was, is := withoutEmpty(compared.Sources), withoutEmpty(spec.Sources)
	if is == nil {
		was, is = withoutEmpty(compared.Source), withoutEmpty(spec.Source)
	}
	hasCompared := withoutEmpty(compared.Source) != nil || withoutEmpty(compared.Sources) != nil
	return !hasCompared || is == nil || reflect.DeepEqual(was, is)
}

// withoutEmpty drops the empty fields, which Argo CD leaves out when it copies a source. It is nil if nothing is left.
func withoutEmpty(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, field := range value {
			if rest := withoutEmpty(field); rest != nil {
				kept[key] = rest
			}
		}
		if len(kept) > 0 {
			return kept
		}
	case []any:
		var kept []any
		for _, item := range value {
			kept = append(kept, withoutEmpty(item))
		}
		if len(kept) > 0 {
			return kept
		}
	default:
		if value != "" && value != false {
			return value
		}
	}
	return nil
}

type argoRollout struct {
	Status struct {
		Phase   string `json:"phase"`
		Message string `json:"message"`
		// Both generations are numbers written as strings.
		ObservedGeneration         string `json:"observedGeneration"`
		WorkloadObservedGeneration string `json:"workloadObservedGeneration"`
	} `json:"status"`
}

// judgeArgoRollout wants the phase Healthy, which a Rollout reaches once its new revision is fully promoted.
func judgeArgoRollout(object manifest.Object) (*diag.Unready, error) {
	rollout, err := objects.As[argoRollout](object)
	if err != nil {
		return nil, err
	}
	status := rollout.Status
	// A Rollout may take its pod template from a Deployment.
	workloadGeneration, hasWorkload := object.GetAnnotations()["rollout.argoproj.io/workload-generation"]
	switch {
	case status.Phase == "" || status.ObservedGeneration != strconv.FormatInt(object.GetGeneration(), 10):
		return &diag.Unready{Status: notSeenYet}, nil
	case hasWorkload && status.WorkloadObservedGeneration != "" && status.WorkloadObservedGeneration != workloadGeneration:
		return &diag.Unready{Status: notSeenYet}, nil
	case status.Phase == "Healthy":
		return nil, nil
	}
	return &diag.Unready{Status: withMessage("it is "+status.Phase, status.Message), Failed: status.Phase == "Degraded"}, nil
}

func withMessage(status, message string) string {
	if message == "" {
		return status
	}
	return status + ": " + message
}
