package rollout

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

// workload is an object with the pods that can answer for it.
type workload struct {
	ref objects.Ref
	// template is nil for an object that has none, such as a Service.
	template    *corev1.PodSpec
	hasSelector bool
	pods        []*corev1.Pod
	// currentHash is the label of the pods of an Argo Rollout's current revision.
	currentHash string
}

// podMaker has what any kind that works like a Deployment says of its pods.
type podMaker struct {
	Spec struct {
		Selector *metav1.LabelSelector   `json:"selector"`
		Template *corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
	Status struct {
		// Selector is for a Rollout that takes its own from a Deployment.
		Selector       string `json:"selector"`
		CurrentPodHash string `json:"currentPodHash"`
	} `json:"status"`
}

func readWorkload(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (w workload, err error) {
	w = workload{ref: r, hasSelector: true}
	maker, shapeErr := objects.As[podMaker](object)
	if shapeErr == nil && maker.Spec.Template != nil && len(maker.Spec.Template.Spec.Containers) > 0 {
		w.template = &maker.Spec.Template.Spec
	}
	switch {
	case r.Is("", "Service"):
		w.pods, err = c.Selected(ctx, r, object)
	case r.IsWorkload():
		w.pods, err = c.PodsOf(ctx, r, object)
	case shapeErr != nil || maker.Spec.Selector == nil && maker.Status.Selector == "":
		w.hasSelector = false
	default:
		w.currentHash = maker.Status.CurrentPodHash
		w.pods, err = maker.selected(ctx, c, r)
	}
	mayHaveEnded := r.Is("batch", "Job") || r.Is("", "Pod")
	w.pods = slices.DeleteFunc(w.pods, func(pod *corev1.Pod) bool {
		hasEnded := pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded && !mayHaveEnded
		// A test's pod may carry the application's labels.
		return hasEnded || pod.Labels[k8sjob.ManagedByLabel] == k8sjob.ManagedBy
	})
	return w, err
}

func (m podMaker) selected(ctx context.Context, c objects.Client, r objects.Ref) ([]*corev1.Pod, error) {
	selector := m.Status.Selector
	// The selector in a blue-green Rollout's status picks only the active pods.
	if own := m.Spec.Selector; own != nil && len(own.MatchLabels)+len(own.MatchExpressions) > 0 {
		selector = metav1.FormatLabelSelector(own)
	}
	if selector == "" {
		return nil, nil
	}
	return c.PodsWith(ctx, r, selector)
}

// olderPod names a pod that an Argo Rollout has yet to scale down. The built-in kinds are not ready while they have one.
func (w workload) olderPod() string {
	for _, pod := range w.pods {
		if hash := pod.Labels["rollouts-pod-template-hash"]; hash != "" && w.currentHash != "" && hash != w.currentHash {
			return pod.Name
		}
	}
	return ""
}
