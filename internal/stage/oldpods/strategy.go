package oldpods

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// strategy is what a controller does with the old pods when the template changes.
type strategy int

const (
	// keepsPods is for a workload whose manifest wants old pods to stay.
	keepsPods strategy = iota
	// deletesFirst is for one whose controller deletes a pod as soon as it sees the change.
	deletesFirst
	// createsFirst is for one whose controller waits until a new pod is ready.
	createsFirst
)

// workload has the fields of a Deployment, StatefulSet or DaemonSet that say how it rolls out.
type workload struct {
	Spec struct {
		Replicas       int                    `json:"replicas"`
		Paused         bool                   `json:"paused"`
		Template       corev1.PodTemplateSpec `json:"template"`
		Strategy       updateStrategy         `json:"strategy"`
		UpdateStrategy updateStrategy         `json:"updateStrategy"`
	} `json:"spec"`
}

type updateStrategy struct {
	Type          string `json:"type"`
	RollingUpdate struct {
		Partition      int                `json:"partition"`
		MaxSurge       intstr.IntOrString `json:"maxSurge"`
		MaxUnavailable intstr.IntOrString `json:"maxUnavailable"`
	} `json:"rollingUpdate"`
}

// strategyOf is given a workload as the server has it, with its defaults.
func strategyOf(object manifest.Object) strategy {
	w, err := objects.As[workload](object)
	if err != nil {
		return keepsPods
	}
	update := w.Spec.UpdateStrategy
	switch {
	case w.Spec.Paused || update.Type == string(appsv1.OnDeleteStatefulSetStrategyType) || update.RollingUpdate.Partition > 0:
		return keepsPods
	case object.GetKind() == "DaemonSet" && isAboveZero(update.RollingUpdate.MaxSurge):
		return createsFirst
	case object.GetKind() != "Deployment" || w.Spec.Strategy.Type == string(appsv1.RecreateDeploymentStrategyType):
		return deletesFirst
	}
	// The controller rounds these two like this. Without a surge, it lets one pod be unavailable in any case.
	rolling := w.Spec.Strategy.RollingUpdate
	surge, _ := intstr.GetScaledValueFromIntOrPercent(&rolling.MaxSurge, w.Spec.Replicas, true) // the server has checked both
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(&rolling.MaxUnavailable, w.Spec.Replicas, false)
	if unavailable > 0 || surge == 0 {
		return deletesFirst
	}
	return createsFirst
}

func isAboveZero(amount intstr.IntOrString) bool {
	ofOne, _ := intstr.GetScaledValueFromIntOrPercent(&amount, 1, true) // the server has checked it
	return ofOne > 0
}

// hasSameTemplate is true where it cannot tell, so that no pod is ended in doubt.
func hasSameTemplate(a, b manifest.Object) bool {
	first, firstErr := objects.As[workload](a)
	second, secondErr := objects.As[workload](b)
	return firstErr != nil || secondErr != nil || equality.Semantic.DeepEqual(first.Spec.Template, second.Spec.Template)
}
