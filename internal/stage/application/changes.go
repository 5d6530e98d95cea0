package application

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

// change is a change of the application's version that this run did not make.
type change struct {
	key  owner.Key
	text string
	// by names who made it.
	by string
	// isRival says that this was another run or a GitOps controller, so that no test can have meant it.
	isRival bool
}

const anotherRun = "another run of verify"

// changeBy blames a rival if there is one among the writers.
func changeBy(key owner.Key, writes []write) change {
	for _, w := range writes {
		if w.manager == k8sjob.ManagedBy {
			return change{key: key, by: anotherRun, isRival: true}
		}
		if isGitOps(w.manager) {
			return change{key: key, by: w.manager, isRival: true}
		}
	}
	if len(writes) == 0 {
		return change{key: key, by: "someone unknown"}
	}
	return change{key: key, by: writes[0].manager}
}

// contentPaths lead to the fields that make an object's version. The number of pods is not among them.
func contentPaths(key owner.Key) [][]string {
	switch classOf(key) {
	case configuration:
		return dataPaths()
	case barePod:
		return [][]string{containersPath}
	case job, replicated, rolling:
		return [][]string{templatePath}
	case service:
		return [][]string{{"spec", "selector"}}
	default:
		return [][]string{{"spec"}}
	}
}

func isSameVersion(key owner.Key, before, after manifest.Object) bool {
	// A Deployment's revision also shows a change that was taken back between two looks.
	if before.GetUID() != after.GetUID() || before.GetAnnotations()[revisionAnnotation] != after.GetAnnotations()[revisionAnnotation] {
		return false
	}
	before, after = before.DeepCopy(), after.DeepCopy()
	unstructured.RemoveNestedField(before.Object, "spec", "replicas")
	unstructured.RemoveNestedField(after.Object, "spec", "replicas")
	for _, path := range contentPaths(key) {
		was, _, _ := unstructured.NestedFieldNoCopy(before.Object, path...) // nil if absent
		is, _, _ := unstructured.NestedFieldNoCopy(after.Object, path...)
		if !reflect.DeepEqual(was, is) {
			return false
		}
	}
	return true
}

// changeOf finds out who has made the difference. before is nil for an object that is new.
func changeOf(key owner.Key, before, after manifest.Object) change {
	writes := writesOf(after.GetManagedFields(), contentPaths(key)...)
	var earlier []write
	var deployedBy string
	if before != nil {
		earlier, deployedBy = writesOf(before.GetManagedFields(), contentPaths(key)...), before.GetAnnotations()[manifest.RunAnnotation]
	}
	recent := slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return slices.Contains(earlier, w) })
	if len(recent) == 0 {
		// The same manager has written twice in one second.
		recent = latest(writes)
	}
	// Helm writes under its own name, whoever runs it.
	if run := after.GetAnnotations()[manifest.RunAnnotation]; run != "" && run != deployedBy {
		return change{key: key, by: anotherRun, isRival: true}
	}
	return changeBy(key, recent)
}

// changesBetween compares two snapshots that were taken during the tests.
func changesBetween(before, after *snapshot) []change {
	var changes []change
	for _, key := range slices.SortedFunc(maps.Keys(before.objects), compareKeys) {
		was, is := before.objects[key], after.objects[key]
		if is != nil && !isSameVersion(key, was, is) {
			c := changeOf(key, was, is)
			c.text = fmt.Sprintf("%s was changed during the tests, by %s", nameOf(key), c.by)
			changes = append(changes, c)
		}
	}
	for _, w := range before.workloads {
		// Finished work may expire.
		if after.objects[w.key] == nil && w.livePods() > 0 && classOf(w.key) != custom {
			changes = append(changes, change{key: w.key, text: nameOf(w.key) + " went away during the tests"})
		}
	}
	for _, w := range after.workloads {
		if before.objects[w.key] == nil && w.livePods() > 0 && classOf(w.key) != custom {
			c := changeOf(w.key, nil, w.object)
			c.text = fmt.Sprintf("%s was added to the application during the tests, by %s", nameOf(w.key), c.by)
			changes = append(changes, c)
		}
	}
	return changes
}

func (w *workload) livePods() int {
	count := 0
	for _, pod := range w.pods {
		if !hasEnded(pod) && pod.DeletionTimestamp == nil {
			count++
		}
	}
	return count
}
