package k8sjob

import (
	"fmt"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/podsecurity"
)

func TestOnlyAMadeUpUserGivesWayToTheNamespaces(t *testing.T) {
	const overrides = "spec: {template: {spec: {securityContext: {runAsUser: 7}}}}"
	own := fmt.Sprintf("securityContext: {runAsUser: %d}", podsecurity.NonRootUser)
	// Each wants the ids of the pod and of the helper, or 0 for none.
	for name, c := range map[string]struct {
		spec        Spec
		pod, helper int64
	}{
		"plain":              {Spec{}, 0, 0},
		"restricted":         {Spec{Restricted: true}, 5000, 0},
		"the author's own":   {Spec{Restricted: true, Pod: raw(own)}, podsecurity.NonRootUser, 0},
		"overridden":         {Spec{Restricted: true, Overrides: raw(overrides)}, 7, 0},
		"only the helper's":  {Spec{Pod: raw("securityContext: {runAsNonRoot: true}")}, 0, 5000},
		"the test's, copied": {Spec{Container: raw("{image: i, " + own + "}")}, 0, podsecurity.NonRootUser},
	} {
		if c.spec.Container == nil {
			c.spec.Container = raw("image: i")
		}
		c.spec.Outputs = []string{"/out"}
		plan := compose(t, c.spec)
		pod := &plan.Job.Spec.Template.Spec
		plan.filledUsers.replace(pod, new(int64(5000)))
		ofPod := ptr.Deref(ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{}).RunAsUser, 0)
		ofHelper := ptr.Deref(pod.Containers[1].SecurityContext.RunAsUser, 0)
		if ofPod != c.pod || ofHelper != c.helper {
			t.Errorf("%s: got %d and %d, want %d and %d", name, ofPod, ofHelper, c.pod, c.helper)
		}
	}
}

func TestAutoscalersAreAskedToSpareATestUnlessItSaysOtherwise(t *testing.T) {
	const karpenter, autoscaler = "karpenter.sh/do-not-disrupt", "cluster-autoscaler.kubernetes.io/safe-to-evict"
	written := parse[batchv1.Job]("spec: {template: {metadata: {annotations: {" + karpenter + ": 'false'}}}}")
	for manifest, want := range map[*batchv1.Job]string{nil: "true", written: "false"} {
		got := compose(t, Spec{Manifest: manifest, Container: raw("image: i")}).Job.Spec.Template.Annotations
		if got[karpenter] != want || got[autoscaler] != "false" {
			t.Errorf("got %v, want %s: %s", got, karpenter, want)
		}
	}
}
