package tail

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// selection picks the pods of one workload.
type selection struct {
	namespace, labels, fields string
	// cronJob, if set, keeps only the pods of that CronJob's Jobs, which share no label.
	cronJob string
}

// withSelector is any kind that finds its pods as a Deployment does, such as Argo's Rollout.
type withSelector struct {
	Spec struct {
		Selector    metav1.LabelSelector `json:"selector"`
		Template    *struct{}            `json:"template"`
		WorkloadRef *struct{}            `json:"workloadRef"`
	} `json:"spec"`
}

// mayRunPods spares a request for the built-in kinds that run none.
func mayRunPods(r objects.Ref) bool {
	return r.IsWorkload() || r.Is("batch", "CronJob") || objects.IsCustomGroup(r.GroupVersionKind.Group)
}

func selectionOf(r objects.Ref, object manifest.Object) (s selection, runsPods bool) {
	s = selection{namespace: r.Namespace}
	switch {
	case r.Is("", "Pod"):
		s.fields = "metadata.name=" + object.GetName()
		return s, true
	case r.Is("batch", "CronJob"):
		s.labels, s.cronJob = batchv1.JobNameLabel, object.GetName()
		return s, true
	}
	selector := selectorOf(r, object)
	// An empty selector would pick every pod of the namespace.
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return selection{}, false
	}
	s.labels = metav1.FormatLabelSelector(selector)
	return s, true
}

func selectorOf(r objects.Ref, object manifest.Object) *metav1.LabelSelector {
	if r.IsWorkload() {
		selector, _ := objects.SelectorOf(r, object) // the server has validated it
		return selector
	}
	// Without a template, the selector is for pods that something else makes, as a PodMonitor's is.
	custom, err := objects.As[withSelector](object)
	if err != nil || custom.Spec.Template == nil && custom.Spec.WorkloadRef == nil {
		return nil
	}
	return &custom.Spec.Selector
}

// keeps reports whether a pod that the labels and fields pick is one of the workload's.
func (s selection) keeps(pod *corev1.Pod) bool {
	if s.cronJob == "" {
		return true
	}
	// A CronJob names each Job after itself and the minute for which it was scheduled.
	minute, hasPrefix := strings.CutPrefix(pod.Labels[batchv1.JobNameLabel], s.cronJob+"-")
	return hasPrefix && minute != "" && strings.Trim(minute, "0123456789") == ""
}
