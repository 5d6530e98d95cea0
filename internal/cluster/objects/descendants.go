package objects

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// longestOwnerChain is ample for an operator's resource, its Deployment and that one's ReplicaSet. It ends a cycle of owners.
const longestOwnerChain = 6

// PodsUnder lists the wanted pods that are among the roots or are owned by one, however indirectly and whatever its kind.
// It looks in the namespaces of the roots.
func (c Client) PodsUnder(ctx context.Context, roots []Ref, isWanted func(*corev1.Pod) bool) ([]*corev1.Pod, error) {
	namespaces := map[string]bool{}
	for _, r := range roots {
		if r.Namespace != "" {
			namespaces[r.Namespace] = true
		}
	}
	var pods []*corev1.Pod
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		list, err := Call(ctx, c, "list the pods of namespace "+namespace, func(ctx context.Context) (*corev1.PodList, error) {
			return c.Typed.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
		})
		if err != nil {
			return nil, err
		}
		for i := range list.Items {
			pod := &list.Items[i]
			if !isWanted(pod) {
				continue
			}
			isUnder, err := c.isUnder(ctx, roots, pod)
			if err != nil {
				return nil, err
			}
			if isUnder {
				pods = append(pods, pod)
			}
		}
	}
	return pods, nil
}

func (c Client) isUnder(ctx context.Context, roots []Ref, pod *corev1.Pod) (bool, error) {
	isRoot := func(kind schema.GroupKind, name string) bool {
		return slices.ContainsFunc(roots, func(r Ref) bool {
			return r.Is(kind.Group, kind.Kind) && r.Name == name && (r.Namespace == pod.Namespace || r.Namespace == "")
		})
	}
	if isRoot(schema.GroupKind{Kind: "Pod"}, pod.Name) {
		return true, nil
	}
	owner := metav1.GetControllerOf(pod)
	for step := 0; owner != nil && step < longestOwnerChain; step++ {
		if isRoot(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind(), owner.Name) {
			return true, nil
		}
		var err error
		if owner, err = c.controllerOf(ctx, pod.Namespace, *owner); err != nil {
			return false, err
		}
	}
	return false, nil
}

// controllerOf is nil if the owner has none, has gone, or may not be read.
func (c Client) controllerOf(ctx context.Context, namespace string, owner metav1.OwnerReference) (*metav1.OwnerReference, error) {
	named := &unstructured.Unstructured{}
	named.SetAPIVersion(owner.APIVersion)
	named.SetKind(owner.Kind)
	named.SetNamespace(namespace)
	named.SetName(owner.Name)
	r, err := c.RefOf(ctx, named)
	if err != nil {
		return nil, err
	}
	found, err := c.Find(ctx, r)
	if apierrors.IsForbidden(err) {
		return nil, nil
	}
	if len(found) == 0 {
		return nil, err
	}
	return metav1.GetControllerOf(found[0]), nil
}
