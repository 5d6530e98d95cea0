package application

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

// mostOwners ends a chain of owners that goes round in a circle.
const mostOwners = 8

// groupPods finds the application's pods and their workloads. A pod is a part of the application
// if a ref picks it or one of its owners, or if a Service that a ref picks selects it.
func (k *look) groupPods(ctx context.Context) error {
	var services []manifest.Object
	for key, object := range k.objects {
		if classOf(key).runsPods() {
			k.workloads = append(k.workloads, &workload{key: key, object: object})
		} else if classOf(key) == service {
			services = append(services, object)
		}
	}
	slices.SortFunc(services, func(a, b manifest.Object) int { return compareKeys(keyOf(a), keyOf(b)) })
	hasCustom := slices.ContainsFunc(k.refs, func(r objects.Ref) bool { return classOf(owner.KeyOf(r)) == custom })

	var strangers []*workload
	for _, pod := range k.pods {
		behind, isSelected := selectingService(services, pod)
		chain, err := k.ownersOf(ctx, pod, hasCustom || isSelected)
		if err != nil {
			return err
		}
		picked := slices.IndexFunc(chain, func(link metav1.OwnerReference) bool {
			key := keyOfOwner(pod, link)
			return classOf(key) != unrelated && k.isPicked(key)
		})
		switch {
		case picked >= 0:
			k.workloads, err = k.addPod(ctx, k.workloads, pod, chain[picked], owner.Key{})
		case isSelected:
			strangers, err = k.addPod(ctx, strangers, pod, chain[len(chain)-1], behind)
		}
		if err != nil {
			return err
		}
	}
	k.workloads = append(k.workloads, strangers...)
	for _, w := range k.workloads {
		k.objects[w.key] = w.object
	}
	slices.SortFunc(k.workloads, func(a, b *workload) int { return compareKeys(a.key, b.key) })
	return nil
}

func compareKeys(a, b owner.Key) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

// selectingService finds the first of the Services that can send a request to the pod.
func selectingService(services []manifest.Object, pod *corev1.Pod) (key owner.Key, found bool) {
	for _, object := range services {
		if selects(object, pod) {
			return keyOf(object), true
		}
	}
	return owner.Key{}, false
}

func selects(service manifest.Object, pod *corev1.Pod) bool {
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector")
	hasLabels := len(selector) > 0 && labels.SelectorFromSet(selector).Matches(labels.Set(pod.Labels))
	return hasLabels && service.GetNamespace() == pod.Namespace && !hasEnded(pod)
}

func keyOfOwner(pod *corev1.Pod, link metav1.OwnerReference) owner.Key {
	group := schema.FromAPIVersionAndKind(link.APIVersion, link.Kind).Group
	return owner.Key{Group: group, Kind: link.Kind, Namespace: pod.Namespace, Name: link.Name}
}

func linkTo(pod *corev1.Pod) metav1.OwnerReference {
	return metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID}
}

// ownersOf lists the pod, its controller, that one's controller and so on, up to the first that a ref picks.
// Without mayRead, it goes only as far as is known.
func (k *look) ownersOf(ctx context.Context, pod *corev1.Pod, mayRead bool) ([]metav1.OwnerReference, error) {
	chain := []metav1.OwnerReference{linkTo(pod)}
	for link := metav1.GetControllerOf(pod); link != nil && len(chain) < mostOwners; link = k.controllers[link.UID] {
		chain = append(chain, *link)
		if k.isPicked(keyOfOwner(pod, *link)) {
			break
		}
		if _, isKnown := k.controllers[link.UID]; isKnown || !mayRead {
			continue
		}
		object, err := k.readOwner(ctx, pod.Namespace, *link)
		if err != nil {
			return nil, err
		}
		k.controllers[link.UID] = nil
		if object != nil {
			k.controllers[link.UID] = metav1.GetControllerOf(object)
		}
	}
	return chain, nil
}

// addPod adds a pod to the workload that link names, which is added to the list first if need be.
func (k *look) addPod(
	ctx context.Context, list []*workload, pod *corev1.Pod, link metav1.OwnerReference, behind owner.Key,
) ([]*workload, error) {
	if at := slices.IndexFunc(list, func(w *workload) bool { return w.object.GetUID() == link.UID }); at >= 0 {
		list[at].pods = append(list[at].pods, pod)
		return list, nil
	}
	var object manifest.Object
	if link.UID != pod.UID {
		var err error
		if object, err = k.readOwner(ctx, pod.Namespace, link); err != nil {
			return nil, err
		}
	}
	// A pod whose owner is gone, or is an earlier object of that name, may still answer. It stands for itself.
	if object == nil || object.GetUID() != link.UID {
		if hasEnded(pod) {
			return list, nil
		}
		var err error
		if object, err = asObject(pod); err != nil {
			return nil, err
		}
	}
	return append(list, &workload{key: keyOf(object), object: object, pods: []*corev1.Pod{pod}, behind: behind}), nil
}

// podsOrTemplate lists the pods whose work counts: those that can answer, and those whose success the run relies on.
// A workload that has none is represented by its template, since a test may start pods from that, and a Job has run it.
func (w *workload) podsOrTemplate() []*corev1.Pod {
	runsToCompletion := classOf(w.key) == job || classOf(w.key) == barePod
	pods := slices.DeleteFunc(slices.Clone(w.pods), func(pod *corev1.Pod) bool {
		return hasEnded(pod) && (!runsToCompletion || pod.Status.Phase == corev1.PodFailed)
	})
	spec := podSpecOf(w.object)
	if len(pods) > 0 || spec == nil {
		return pods
	}
	template := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.key.Namespace}, Spec: *spec}
	completed, _, _ := unstructured.NestedString(w.object.Object, "status", "completionTime")
	if completed != "" {
		template.CreationTimestamp, template.Status.Phase = w.object.GetCreationTimestamp(), corev1.PodSucceeded
	}
	return []*corev1.Pod{template}
}

// isTemplate reports whether podsOrTemplate made the pod up.
func isTemplate(pod *corev1.Pod) bool { return pod.Name == "" }

// asObject adds the kind, which the items of a list lack.
func asObject(pod *corev1.Pod) (manifest.Object, error) {
	typed := *pod
	typed.APIVersion, typed.Kind = "v1", "Pod"
	return objects.From(&typed)
}
