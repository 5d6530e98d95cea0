package oldpods

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

func endOlderReplicaSets(ctx context.Context, c objects.Client, r objects.Ref, live manifest.Object) error {
	deployment, err := objects.As[appsv1.Deployment](live)
	if err != nil {
		return err
	}
	options := metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector)}
	list, err := objects.Call(ctx, c, "list the ReplicaSets of "+r.String(), func(ctx context.Context) (*appsv1.ReplicaSetList, error) {
		return c.Typed.AppsV1().ReplicaSets(r.Namespace).List(ctx, options)
	})
	if err != nil {
		return err
	}
	older := olderReplicaSets(deployment, list.Items)
	if len(older) == 0 {
		return resume(ctx, c, r, live)
	}
	return scaleDown(ctx, c, r, live, older)
}

// olderReplicaSets picks those of the Deployment that have another template, and still want pods.
func olderReplicaSets(deployment *appsv1.Deployment, all []appsv1.ReplicaSet) []appsv1.ReplicaSet {
	return slices.DeleteFunc(slices.Clone(all), func(set appsv1.ReplicaSet) bool {
		isCurrent := equality.Semantic.DeepEqual(withoutHash(set.Spec.Template), withoutHash(deployment.Spec.Template))
		return !metav1.IsControlledBy(&set, deployment) || isCurrent || ptr.Deref(set.Spec.Replicas, 1) == 0
	})
}

func withoutHash(template corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	bare := template.DeepCopy()
	delete(bare.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	return bare
}

// scaleDown deletes the pods first, since a ReplicaSet would give them their whole grace period. For a moment it may then make
// others in their place, so its template has the short grace period for that moment.
func scaleDown(ctx context.Context, c objects.Client, r objects.Ref, live manifest.Object, older []appsv1.ReplicaSet) error {
	// The templates have to be put back, or a rollback would bring the short grace period with it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoLimit)
	defer cancel()
	const withGrace = `"template": {"spec": {"terminationGracePeriodSeconds": %d}}`
	var failures []error
	for _, set := range older {
		err := patchSpec(ctx, c, set, fmt.Sprintf(withGrace, shortGrace))
		if err == nil {
			var pods []*corev1.Pod
			pods, err = c.Selected(ctx, r, live)
			err = cmp.Or(err, end(ctx, c, controlledBy(pods, set.UID)))
		}
		failures = append(failures, err)
	}
	failures = append(failures, resume(ctx, c, r, live))
	for _, set := range older {
		grace := ptr.Deref(set.Spec.Template.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
		failures = append(failures, patchSpec(ctx, c, set, fmt.Sprintf(`"replicas": 0, `+withGrace, grace)))
	}
	return cmp.Or(failures...)
}

func patchSpec(ctx context.Context, c objects.Client, set appsv1.ReplicaSet, fields string) error {
	// The UID keeps the request from changing another ReplicaSet of that name.
	patch := fmt.Appendf(nil, `{"metadata": {"uid": %q}, "spec": {%s}}`, set.UID, fields)
	options := metav1.PatchOptions{FieldManager: fieldManager}
	_, err := objects.Call(ctx, c, "patch replicaset/"+set.Name, func(ctx context.Context) (*appsv1.ReplicaSet, error) {
		return c.Typed.AppsV1().ReplicaSets(set.Namespace).Patch(ctx, set.Name, types.MergePatchType, patch, options)
	})
	return err
}
