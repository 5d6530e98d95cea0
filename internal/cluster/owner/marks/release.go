package marks

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReleaseLabelV1 holds the Lifetime of a release in version 1, which names neither project nor process.
const ReleaseLabelV1 = "verify-created-v1"

// ReleasePlace is the Place of a Helm release.
func ReleasePlace(namespace, name string) string { return Place("Helm release", namespace, name) }

// OfRelease reads the marks of a release from Helm's records of its revisions, the oldest first. A copy has none.
// They are labels, which is all that Helm carries from one revision to the next, and name one of the records or the ReleasePlace.
func OfRelease[Record metav1.Object](records []Record) Marks {
	latest := records[len(records)-1]
	labels := latest.GetLabels()
	object := labels[ObjectAnnotation]
	isNamed := func(record Record) bool { return string(record.GetUID()) == object }
	switch {
	case object == "" && labels[ReleaseLabelV1] == string(UntilDeleted):
		return Marks{Lifetime: UntilDeleted}
	case object == "":
		return Marks{}
	case object != ReleasePlace(latest.GetNamespace(), labels["name"]) && !slices.ContainsFunc(records, isNamed):
		return Marks{}
	}
	return fromLabels(labels)
}
