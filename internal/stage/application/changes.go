package application

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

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

const (
	anotherRun     = "another run of verify"
	someoneUnknown = "an unknown client"
)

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
		return change{key: key, by: someoneUnknown}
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

// changeOf finds out who has made the difference since a moment. before is nil for an object that is new.
func changeOf(key owner.Key, before, after manifest.Object, since time.Time) change {
	var earlier []write
	var signature string
	if before != nil {
		earlier = writesOf(before.GetManagedFields(), contentPaths(key)...)
		signature = before.GetAnnotations()[manifest.SignatureAnnotation]
	}
	// Helm writes under its own name, whoever runs it.
	if current := after.GetAnnotations()[manifest.SignatureAnnotation]; current != "" && current != signature {
		return change{key: key, by: anotherRun, isRival: true}
	}
	writes := writesOf(after.GetManagedFields(), contentPaths(key)...)
	recent := slices.DeleteFunc(slices.Clone(writes), func(w write) bool {
		return slices.ContainsFunc(earlier, func(old write) bool { return old.manager == w.manager && old.time.Equal(w.time) })
	})
	// With no new entry, either a manager has written twice in one second, or fields were only removed, which leaves no name.
	if len(recent) == 0 && slices.Equal(earlier, writes) {
		recent = slices.DeleteFunc(writes, func(w write) bool { return w.time.Before(since) })
	}
	return changeBy(key, recent)
}

// changesBetween compares two snapshots that were taken during the tests, which began at that time of the server's.
func changesBetween(before, after *snapshot, began time.Time) []change {
	var changes []change
	for _, key := range slices.SortedFunc(maps.Keys(before.objects), compareKeys) {
		was, is := before.objects[key], after.objects[key]
		if is != nil && !isSameVersion(key, was, is) {
			c := changeOf(key, was, is, before.clock.server)
			c.text = fmt.Sprintf("%s was changed during the tests, by %s", nameOf(key), c.by)
			changes = append(changes, c)
		}
	}
	for _, w := range before.workloads {
		if after.objects[w.key] == nil && w.livePods() > 0 && w.isLasting() {
			changes = append(changes, change{key: w.key, text: nameOf(w.key) + " went away during the tests"})
		}
	}
	for _, w := range after.workloads {
		// An older workload may only have had no pods until now.
		isNew := before.objects[w.key] == nil && !w.object.GetCreationTimestamp().Time.Before(began)
		if isNew && w.livePods() > 0 && w.isLasting() {
			c := changeOf(w.key, nil, w.object, before.clock.server)
			c.text = fmt.Sprintf("%s was added to the application during the tests, by %s", nameOf(w.key), c.by)
			changes = append(changes, c)
		}
	}
	return changes
}

// isLasting is false of work that comes and goes: that of Jobs, CronJobs and operators.
func (w *workload) isLasting() bool { return classOf(w.key).runsPods() && classOf(w.key) != job }

func (w *workload) livePods() int {
	count := 0
	for _, pod := range w.pods {
		if !hasEnded(pod) && pod.DeletionTimestamp == nil {
			count++
		}
	}
	return count
}
