package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	k8slabels "k8s.io/apimachinery/pkg/labels"

	"github.com/verify/verify/internal/source/manifest"
)

// declaredObjects are those of the application that can be read before the run.
// Their namespaces count only where leaving them aside would make a part too small.
type declaredObjects struct {
	objects []manifest.Object
	// namespace is that of the objects that name none.
	namespace string
	// isPartial says that the run brings more, as a chart does.
	isPartial bool
}

// podInputKinds are those that a pod can refer to by name.
func podInputKinds() []string {
	return []string{"ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim"}
}

// partOf lists the objects that decide how those resources behave. Its error says why they cannot all be known.
func (d declaredObjects) partOf(resources []string) ([]manifest.Object, error) {
	var part []manifest.Object
	for _, resource := range resources {
		named := d.named(resource)
		if len(named) == 0 {
			return nil, fmt.Errorf("%s is not among the objects that can be read before the run", resource)
		}
		for _, object := range named {
			behind, err := d.behind(object)
			if err != nil {
				return nil, err
			}
			part = append(append(part, object), behind...)
		}
	}
	return part, nil
}

func (d declaredObjects) behind(object manifest.Object) ([]manifest.Object, error) {
	_, isWorkload := podLabels(object)
	switch {
	case isWorkload:
		return d.behindWorkload(object)
	case isCoreService(object):
		return d.behindService(object)
	case object.GetAPIVersion() == "v1" && slices.Contains(podInputKinds(), object.GetKind()):
		return nil, nil
	}
	return nil, fmt.Errorf("%s is neither a workload nor a Service, and may stand for any pod", resourceOf(object))
}

// behindWorkload lists what its pods refer to, and the Services through which a test reaches them.
func (d declaredObjects) behindWorkload(workload manifest.Object) ([]manifest.Object, error) {
	if d.isPartial {
		if missing := d.undeclaredInput(workload); missing != "" {
			return nil, fmt.Errorf("%s refers to %s, which may come from a chart or a later manifest", resourceOf(workload), missing)
		}
	}
	return d.matching(func(other manifest.Object) bool {
		isInput := slices.Contains(podInputKinds(), other.GetKind()) && manifest.Uses(workload, other.GetKind(), other.GetName())
		return isInput || selects(other, workload)
	}), nil
}

func (d declaredObjects) behindService(service manifest.Object) ([]manifest.Object, error) {
	workloads := d.matching(func(other manifest.Object) bool { return selects(service, other) })
	isBeside := func(workload manifest.Object) bool { return d.namespaceOf(workload) == d.namespaceOf(service) }
	if d.isPartial || !slices.ContainsFunc(workloads, isBeside) {
		return nil, fmt.Errorf("the pods behind %s cannot be known before the run", resourceOf(service))
	}
	part := slices.Clone(workloads)
	for _, workload := range workloads {
		behind, err := d.behindWorkload(workload)
		if err != nil {
			return nil, err
		}
		part = append(part, behind...)
	}
	return part, nil
}

// undeclaredInput names an object that the workload's pods refer to and that is not declared. It is empty if there is none.
func (d declaredObjects) undeclaredInput(workload manifest.Object) string {
	for _, name := range stringsIn(workload.Object["spec"]) {
		for _, kind := range podInputKinds() {
			isIt := func(other manifest.Object) bool {
				return other.GetKind() == kind && other.GetName() == name && d.namespaceOf(other) == d.namespaceOf(workload)
			}
			if manifest.Uses(workload, kind, name) && !slices.ContainsFunc(d.objects, isIt) {
				return strings.ToLower(kind) + "/" + name
			}
		}
	}
	return ""
}

// named takes KIND/NAME, with the kind written as for kubectl.
func (d declaredObjects) named(resource string) []manifest.Object {
	written, name, _ := strings.Cut(resource, "/")
	kind, _, _ := strings.Cut(strings.ToLower(written), ".")
	shortNames := map[string]string{
		"po": "pod", "deploy": "deployment", "sts": "statefulset", "ds": "daemonset", "rs": "replicaset", "rc": "replicationcontroller",
		"cj": "cronjob", "svc": "service", "cm": "configmap", "sa": "serviceaccount", "pvc": "persistentvolumeclaim", "ing": "ingress",
	}
	kind = cmp.Or(shortNames[kind], kind)
	return d.matching(func(object manifest.Object) bool {
		plural, singular := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		return name != "" && object.GetName() == name && (kind == singular.Resource || kind == plural.Resource)
	})
}

func (d declaredObjects) matching(matches func(manifest.Object) bool) []manifest.Object {
	return slices.DeleteFunc(slices.Clone(d.objects), func(object manifest.Object) bool { return !matches(object) })
}

func (d declaredObjects) resources() []string {
	var resources []string
	for _, object := range d.objects {
		resources = append(resources, resourceOf(object))
	}
	return resources
}

func (d declaredObjects) namespaceOf(object manifest.Object) string {
	return cmp.Or(object.GetNamespace(), d.namespace)
}

func resourceOf(object manifest.Object) string {
	return strings.ToLower(object.GetKind()) + "/" + manifest.NameOrPrefix(object)
}

func isCoreService(object manifest.Object) bool {
	return object.GetAPIVersion() == "v1" && object.GetKind() == "Service"
}

// selects reports whether the first object is a Service whose selector matches the pods of the second.
func selects(service, workload manifest.Object) bool {
	if !isCoreService(service) {
		return false
	}
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector") // the server refuses another shape
	ofPods, isWorkload := podLabels(workload)
	return isWorkload && len(selector) > 0 && k8slabels.SelectorFromValidatedSet(selector).Matches(ofPods)
}

// podLabels reports false for an object that does not spell its pods out.
func podLabels(object manifest.Object) (ofPods k8slabels.Set, isWorkload bool) {
	if !manifest.HasPods(object.GetKind()) {
		return nil, false
	}
	path := []string{"spec", "template"}
	switch object.GetKind() {
	case "Pod":
		path = nil
	case "CronJob":
		path = []string{"spec", "jobTemplate", "spec", "template"}
	}
	_, isWorkload, _ = unstructured.NestedFieldNoCopy(object.Object, slices.Concat(path, []string{"spec", "containers"})...)
	ofPods, _, _ = unstructured.NestedNullCoercingStringMap(object.Object, slices.Concat(path, []string{"metadata", "labels"})...)
	return ofPods, isWorkload
}

// stringsIn lists the strings among a field's values, at any depth, and always in the same order.
func stringsIn(field any) []string {
	var found []string
	switch field := field.(type) {
	case string:
		found = append(found, field)
	case []any:
		for _, item := range field {
			found = append(found, stringsIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(field)) {
			found = append(found, stringsIn(field[key])...)
		}
	}
	return found
}
