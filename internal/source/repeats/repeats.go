// Package repeats deals with the lists of a pod in which two entries have the same key, such as a variable that is set twice.
// The API server takes such a pod from `kubectl apply`, and refuses it in a server-side apply.
package repeats

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// fields are those of a JSON object.
type fields = map[string]any

// list is a field whose entries the server tells apart by a key.
type list struct {
	// owner names what has the field, in a sentence.
	owner  string
	holder fields
	field  string
}

// entries is empty for a field of another shape, which the server explains.
func (l list) entries() []fields { return objectsIn(l.holder[l.field]) }

func objectsIn(value any) []fields {
	items, _ := value.([]any)
	var objects []fields
	for _, item := range items {
		object, isObject := item.(fields)
		if !isObject {
			return nil
		}
		objects = append(objects, object)
	}
	return objects
}

func (l list) set(entries []fields) {
	items := make([]any, len(entries))
	for i, entry := range entries {
		items[i] = entry
	}
	l.holder[l.field] = items
}

// keyOf also names the entry in a sentence.
func (l list) keyOf(entry fields) string {
	switch l.field {
	case "env":
		return fmt.Sprint("the variable ", entry["name"])
	case "ports":
		protocol, _ := entry["protocol"].(string)
		return fmt.Sprintf("port %v/%s", entry["containerPort"], cmp.Or(protocol, "TCP"))
	case "hostAliases":
		return fmt.Sprint("the host alias ", entry["ip"])
	}
	return fmt.Sprint("the pull secret ", entry["name"])
}

func (l list) hasKey(entries []fields, key string) bool {
	return slices.ContainsFunc(entries, func(entry fields) bool { return l.keyOf(entry) == key })
}

func (l list) repeatedKeys() []string {
	var keys []string
	counts := map[string]int{}
	for _, entry := range l.entries() {
		key := l.keyOf(entry)
		counts[key]++
		if counts[key] == 2 {
			keys = append(keys, key)
		}
	}
	return keys
}

// podSpecPaths has the built-in kinds that hold a pod. The lists of a custom kind follow its own schema, under kubectl too.
var podSpecPaths = map[string]string{
	"Pod":                   "spec",
	"PodTemplate":           "template.spec",
	"ReplicationController": "spec.template.spec",
	"Deployment.apps":       "spec.template.spec",
	"StatefulSet.apps":      "spec.template.spec",
	"DaemonSet.apps":        "spec.template.spec",
	"ReplicaSet.apps":       "spec.template.spec",
	"Job.batch":             "spec.template.spec",
	"CronJob.batch":         "spec.jobTemplate.spec.template.spec",
}

// listsOf leaves out the lists in which validation refuses a repeat anyway, such as volumes.
func listsOf(object *unstructured.Unstructured) []list {
	path, hasPod := podSpecPaths[object.GroupVersionKind().GroupKind().String()]
	if !hasPod {
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...)
	pod, _ := value.(fields) // the server explains another shape
	lists := []list{{"the pod", pod, "imagePullSecrets"}, {"the pod", pod, "hostAliases"}}
	for _, container := range slices.Concat(objectsIn(pod["initContainers"]), objectsIn(pod["containers"])) {
		owner := fmt.Sprintf("container %q", container["name"])
		lists = append(lists, list{owner, container, "env"}, list{owner, container, "ports"})
	}
	return lists
}

// MayBeIn reports whether the object's kind has such lists.
func MayBeIn(object *unstructured.Unstructured) bool { return len(listsOf(object)) > 0 }

// Warnings has a sentence for each repeat.
func Warnings(object *unstructured.Unstructured) []string {
	var warnings []string
	name := strings.ToLower(object.GetKind()) + "/" + cmp.Or(object.GetName(), object.GetGenerateName())
	for _, l := range listsOf(object) {
		consequence := ""
		if l.field == "env" {
			consequence = "; the last value counts"
		}
		for _, key := range l.repeatedKeys() {
			warnings = append(warnings, fmt.Sprintf("%s: %s lists %s more than once%s", name, l.owner, key, consequence))
		}
	}
	return warnings
}

// Resolve takes out the repeats that can go with no change in meaning. Others remain, such as a port with two names.
func Resolve(object *unstructured.Unstructured) {
	for _, l := range listsOf(object) {
		switch {
		case len(l.repeatedKeys()) == 0:
		case l.field == "env":
			l.set(withoutHiddenVariables(l.entries()))
		default:
			l.set(withoutCopies(l.entries()))
		}
	}
}

func withoutCopies(entries []fields) []fields {
	var kept []fields
	for _, entry := range entries {
		if !slices.ContainsFunc(kept, func(earlier fields) bool { return reflect.DeepEqual(earlier, entry) }) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// In reports whether the object has a repeat.
func In(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc(listsOf(object), func(l list) bool { return len(l.repeatedKeys()) > 0 })
}

// Without returns a copy that has only the first entry of each key, and so can be applied.
func Without(object *unstructured.Unstructured) *unstructured.Unstructured {
	object = object.DeepCopy()
	for _, l := range listsOf(object) {
		var firsts []fields
		for _, entry := range l.entries() {
			if !l.hasKey(firsts, l.keyOf(entry)) {
				firsts = append(firsts, entry)
			}
		}
		if len(firsts) < len(l.entries()) {
			l.set(firsts)
		}
	}
	return object
}

// Restore gives an object the entries of wanted where a merge by key may have mixed them up or lost them.
// The entries of other managers stay. It reports whether that was needed.
func Restore(merged, wanted *unstructured.Unstructured) (hasChanged bool) {
	wantedLists := listsOf(wanted.DeepCopy())
	for _, l := range listsOf(merged) {
		at := slices.IndexFunc(wantedLists, func(other list) bool { return other.owner == l.owner && other.field == l.field })
		if at < 0 {
			continue
		}
		own := wantedLists[at].entries()
		var present, others []fields
		for _, entry := range l.entries() {
			if l.hasKey(own, l.keyOf(entry)) {
				present = append(present, entry)
			} else {
				others = append(others, entry)
			}
		}
		// Without a repeat, a merge gets the values right, and one that differs is admission's doing.
		hasRepeats := len(wantedLists[at].repeatedKeys()) > 0
		if len(present) != len(own) || hasRepeats && !slices.EqualFunc(own, present, isStoredAs) {
			l.set(slices.Concat(own, others))
			hasChanged = true
		}
	}
	return hasChanged
}

// isStoredAs allows for the server's defaults, none of which is a name or a value.
func isStoredAs(wanted, stored fields) bool {
	for _, field := range []string{"name", "value", "valueFrom"} {
		isEmpty := wanted[field] == nil || wanted[field] == ""
		if isEmpty && stored[field] != nil {
			return false
		}
	}
	return equality.Semantic.DeepDerivative(wanted, stored)
}
