package k8sjob

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/podsecurity"
)

func (c *composer) mergePod() error {
	if c.Pod != nil {
		merged, err := mergePodSpec(*c.pod(), c.Pod)
		if err != nil {
			return fmt.Errorf("pod: %w", err)
		}
		*c.pod() = *merged
	}
	if c.Restricted {
		c.filledUsers.ofPod = c.pod().SecurityContext == nil || c.pod().SecurityContext.RunAsUser == nil
		podsecurity.Restrict(c.pod())
	}
	if c.NoMesh {
		template := &c.job.Spec.Template.ObjectMeta
		metav1.SetMetaDataLabel(template, "sidecar.istio.io/inject", "false")
		metav1.SetMetaDataLabel(template, "istio.io/dataplane-mode", "none")
		metav1.SetMetaDataAnnotation(template, "linkerd.io/inject", "disabled")
	}
	if policy := c.pod().RestartPolicy; policy != "" && policy != corev1.RestartPolicyNever {
		c.warnf("restartPolicy %s is replaced by Never; only `overrides` can change it", policy)
	}
	c.pod().RestartPolicy = corev1.RestartPolicyNever
	if spec := &c.job.Spec; c.Action {
		spec.BackoffLimit, spec.BackoffLimitPerIndex, spec.MaxFailedIndexes, spec.PodFailurePolicy = nil, nil, nil, nil
	}
	if c.job.Spec.BackoffLimit == nil && c.job.Spec.BackoffLimitPerIndex == nil {
		c.job.Spec.BackoffLimit = new(int32(0))
	}
	return nil
}

// askToBeSpared keeps an autoscaler from taking away the node of a test, whose eviction would be an error.
func (c *composer) askToBeSpared() {
	template := &c.job.Spec.Template.ObjectMeta
	for key, value := range map[string]string{
		"karpenter.sh/do-not-disrupt": "true", "cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
	} {
		if !metav1.HasAnnotation(*template, key) {
			metav1.SetMetaDataAnnotation(template, key, value)
		}
	}
}

// mergePodSpec merges lists by name, as kubectl does, except that [] clears one.
func mergePodSpec(pod corev1.PodSpec, stanza json.RawMessage) (*corev1.PodSpec, error) {
	typed, err := decodeStrictly[corev1.PodSpec](stanza)
	if err != nil {
		return nil, err
	}
	// Merged, a volume would end up with two sources.
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(old corev1.Volume) bool {
		return slices.ContainsFunc(typed.Volumes, func(v corev1.Volume) bool { return v.Name == old.Name })
	})
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(stanza, &fields); err != nil {
		return nil, err
	}
	for key, value := range fields {
		var items []json.RawMessage
		if json.Unmarshal(value, &items) == nil && len(items) == 0 {
			fields[key] = json.RawMessage("null")
		}
	}
	if stanza, err = json.Marshal(fields); err != nil {
		return nil, err
	}
	return patch(&pod, stanza, strategicMerge[corev1.PodSpec])
}
