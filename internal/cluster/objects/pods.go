package objects

import (
	"cmp"
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/manifest"
)

// IsWorkload reports whether the kind is a built-in one that is or runs pods.
func (r Ref) IsWorkload() bool {
	return r.GroupVersionKind.Group == "apps" && r.Kind() != "ControllerRevision" || r.Is("batch", "Job") || r.Is("", "ReplicationController") || r.Is("", "Pod")
}

// RollsOut reports whether the kind is one that replaces its pods when its template changes.
func (r Ref) RollsOut() bool {
	return r.Is("apps", "Deployment") || r.Is("apps", "StatefulSet") || r.Is("apps", "DaemonSet")
}

// IsCustomGroup reports whether an API group is not Kubernetes' own. A CustomResourceDefinition's group must hold a dot.
func IsCustomGroup(group string) bool {
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
}

// SelectorOf gives the selector of a workload or Service, or a pod's labels. It is nil if there is none.
func SelectorOf(r Ref, object manifest.Object) (*metav1.LabelSelector, error) {
	if r.IsWorkload() && r.GroupVersionKind.Group != "" {
		workload, err := As[appsv1.ReplicaSet](&unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"selector": field(object, "spec", "selector")}}})
		return workload.Spec.Selector, err
	}
	plain, _, _ := unstructured.NestedStringMap(object.Object, "spec", "selector") // another shape is no selector that we know
	if r.Is("", "Pod") {
		plain = object.GetLabels()
	}
	if len(plain) == 0 {
		return nil, nil
	}
	return &metav1.LabelSelector{MatchLabels: plain}, nil
}

func field(object manifest.Object, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...) // nil if absent
	return value
}

// Selected lists the pods that a workload's or Service's selector picks, or the pod itself.
func (c Client) Selected(ctx context.Context, r Ref, object manifest.Object) ([]*corev1.Pod, error) {
	if r.Is("", "Pod") {
		pod, err := As[corev1.Pod](object)
		if err != nil {
			return nil, err
		}
		return []*corev1.Pod{pod}, nil
	}
	selector, err := labelSelector(r, object)
	if selector == nil {
		return nil, err
	}
	return c.PodsWith(ctx, r, selector.String())
}

// PodsWith lists the pods that a selector of that object picks.
func (c Client) PodsWith(ctx context.Context, r Ref, selector string) ([]*corev1.Pod, error) {
	return c.listPods(ctx, r.String(), r.Namespace, selector)
}

// PodsIn lists all the pods of a namespace.
func (c Client) PodsIn(ctx context.Context, namespace string) ([]*corev1.Pod, error) {
	return c.listPods(ctx, "namespace "+namespace, namespace, "")
}

func (c Client) listPods(ctx context.Context, whose, namespace, selector string) ([]*corev1.Pod, error) {
	list, err := Call(ctx, c, "list the pods of "+whose, func(ctx context.Context) (*corev1.PodList, error) {
		return c.Typed.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
	})
	if err != nil {
		return nil, err
	}
	pods := make([]*corev1.Pod, len(list.Items))
	for i := range pods {
		pods[i] = &list.Items[i]
	}
	return pods, nil
}

func labelSelector(r Ref, object manifest.Object) (labels.Selector, error) {
	selector, err := SelectorOf(r, object)
	if err != nil || selector == nil {
		return nil, err
	}
	return metav1.LabelSelectorAsSelector(selector)
}

// Controllers gives the UIDs of what creates the workload's pods. With current, a Deployment's older ReplicaSets are left out.
func (c Client) Controllers(ctx context.Context, r Ref, object manifest.Object, current bool) ([]types.UID, error) {
	selector, err := labelSelector(r, object)
	if !r.Is("apps", "Deployment") || selector == nil {
		return []types.UID{object.GetUID()}, err
	}
	list, err := Call(ctx, c, "list the ReplicaSets of "+r.String(), func(ctx context.Context) (*appsv1.ReplicaSetList, error) {
		return c.Typed.AppsV1().ReplicaSets(r.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	})
	if err != nil {
		return nil, err
	}
	const revision = "deployment.kubernetes.io/revision"
	var uids []types.UID
	for i, set := range list.Items {
		if metav1.IsControlledBy(&list.Items[i], object) && (!current || set.Annotations[revision] == object.GetAnnotations()[revision]) {
			uids = append(uids, set.UID)
		}
	}
	return uids, nil
}

// PodsOf lists the pods of a workload's current revision.
func (c Client) PodsOf(ctx context.Context, r Ref, object manifest.Object) ([]*corev1.Pod, error) {
	if !r.IsWorkload() {
		return nil, nil
	}
	pods, err := c.Selected(ctx, r, object)
	if err != nil || r.Is("", "Pod") {
		return pods, err
	}
	controllers, err := c.Controllers(ctx, r, object, true)
	return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool {
		return !IsOwnedBy(pod, controllers) || !isCurrent(r, object, pod)
	}), err
}

// OlderPods lists the pods of earlier revisions of the workload that may still be running.
func (c Client) OlderPods(ctx context.Context, r Ref, object manifest.Object) ([]*corev1.Pod, error) {
	pods, podsErr := c.Selected(ctx, r, object)
	all, allErr := c.Controllers(ctx, r, object, false)
	current, currentErr := c.Controllers(ctx, r, object, true)
	if err := cmp.Or(podsErr, allErr, currentErr); err != nil {
		return nil, err
	}
	return olderPods(r, object, pods, all, current), nil
}

// olderPods is given the UIDs of all the workload's controllers, and of those of its current revision.
func olderPods(r Ref, object manifest.Object, pods []*corev1.Pod, all, current []types.UID) []*corev1.Pod {
	var older []*corev1.Pod
	for _, pod := range pods {
		ended := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
		upToDate := IsOwnedBy(pod, current) && isCurrent(r, object, pod)
		if IsOwnedBy(pod, all) && !upToDate && !ended {
			older = append(older, pod)
		}
	}
	return older
}

// IsOwnedBy reports whether one of those is the pod's controller.
func IsOwnedBy(pod *corev1.Pod, controllers []types.UID) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && slices.Contains(controllers, owner.UID)
}

func isCurrent(r Ref, object manifest.Object, pod *corev1.Pod) bool {
	switch {
	case r.Is("apps", "StatefulSet"):
		return pod.Labels[appsv1.ControllerRevisionHashLabelKey] == field(object, "status", "updateRevision")
	case r.Is("apps", "DaemonSet"):
		return pod.Labels["pod-template-generation"] == object.GetAnnotations()[appsv1.DeprecatedTemplateGeneration]
	}
	return true
}

// Events lists those about the subjects, which are in the namespace. It is empty if they may not be read.
func (c Client) Events(ctx context.Context, namespace string, subjects ...types.UID) []*corev1.Event {
	events, _ := kube.EventsAbout(ctx, c.Typed.CoreV1().Events(namespace), c.Retry("list Events"), subjects)
	return events
}
