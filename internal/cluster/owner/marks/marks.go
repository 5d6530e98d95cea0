// Package marks is the format of what a run writes on objects and Helm releases: who created them, and who is using them.
// From the marks, another process can later prove that the run is dead.
package marks

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The marks of an object. A Deployment and a Helm release have them all as labels, with underscores for spaces.
const (
	// ObjectAnnotation names the object that the other marks are about, because controllers and people copy them to others.
	// It holds the object's UID, or a Place until that has been written.
	ObjectAnnotation = "verify/object"
	// CreatedAnnotation marks what this program created, as "v2 LIFETIME PROJECT".
	// Version 1 reads "v1 LIFETIME KIND/NAME", and comes without an ObjectAnnotation.
	CreatedAnnotation = "verify/created"
	// OwnerAnnotation names the process that is using an object, as "v1 MACHINE PID START". More may follow.
	OwnerAnnotation = "verify/owner"
	// HomeAnnotation holds the namespace in which that run worked.
	HomeAnnotation = "verify/home"
	// RunIDLabel is on whatever `verify clean` may have to deal with.
	RunIDLabel = "verify/run-id"
	// BeatLabel changes for as long as the run lives.
	BeatLabel = "verify/beat"
)

// Manager is the field manager of marks, so that writing one does not look like a change of content.
const Manager = "verify-marks"

// creator is the field manager under which this program creates objects.
const creator = "verify"

// The keys that marks may take up on an object.
var (
	AnnotationKeys = []string{ObjectAnnotation, CreatedAnnotation, OwnerAnnotation, HomeAnnotation}
	LabelKeys      = append([]string{RunIDLabel, BeatLabel}, AnnotationKeys...)
)

// Lifetime says how long what a run creates is meant to stay.
type Lifetime string

// The lifetimes.
const (
	// ForRun objects go when the run ends, or with `verify clean`.
	ForRun Lifetime = "run"
	// UntilDeleted objects stay for `verify delete`.
	UntilDeleted Lifetime = "deploy"
)

const unknownProject = "unknown"

// Marks are what is known of one object or release. The zero value is nobody's.
type Marks struct {
	// Lifetime is empty unless this program created it.
	Lifetime Lifetime
	// Project is the one that created it. It is empty in version 1.
	Project string
	// Holder is the Owner of the process that is using it, or was when it died. It is empty once that has let go.
	Holder string
	// RunID and Home are the id and the namespace of that process's run.
	RunID, Home string
	Beat        string
}

// Unheld are the marks once their holder has let go. What a run created keeps its id, by which `verify clean` finds it.
func (m Marks) Unheld() Marks {
	m.Holder, m.Beat = "", ""
	if m.Lifetime != ForRun {
		m.RunID, m.Home = "", ""
	}
	return m
}

// Place is the value of ObjectAnnotation in the request that creates an object, which has no UID yet.
func Place(kind, namespace, name string) string {
	return fmt.Sprintf("at-%.8x", sha256.Sum256([]byte(kind+"/"+namespace+"/"+name)))
}

// Created is the value of CreatedAnnotation in version 1.
func Created(lifetime, kind, name string) string {
	return fmt.Sprintf("v1 %s %s/%s", lifetime, kind, name)
}

// Annotations are those of the marks. object is the value of ObjectAnnotation.
func (m Marks) Annotations(object string) map[string]string {
	if m == (Marks{}) {
		return map[string]string{}
	}
	annotations := map[string]string{ObjectAnnotation: object, OwnerAnnotation: m.Holder, HomeAnnotation: m.Home}
	if m.Lifetime != "" {
		annotations[CreatedAnnotation] = fmt.Sprintf("v2 %s %s", m.Lifetime, cmp.Or(m.Project, unknownProject))
	}
	return withoutEmpty(annotations)
}

// For gives the marks as an object of that kind carries them. object is the value of ObjectAnnotation.
func (m Marks) For(kind, object string) (annotations, labels map[string]string) {
	// Any change to a Deployment's annotations gives it a new generation, and is copied to its ReplicaSets.
	if kind == "Deployment" {
		return nil, m.AsLabels(object)
	}
	return m.Annotations(object), m.labels()
}

// AsLabels gives all of the marks as labels. object is the value of ObjectAnnotation.
func (m Marks) AsLabels(object string) map[string]string {
	labels := m.labels()
	for key, value := range m.Annotations(object) {
		labels[key] = strings.ReplaceAll(value, " ", "_")
	}
	return labels
}

// fromLabels is the reverse of AsLabels.
func fromLabels(labels map[string]string) Marks {
	annotations := map[string]string{}
	for _, key := range AnnotationKeys {
		annotations[key] = strings.ReplaceAll(labels[key], "_", " ")
	}
	return decode(annotations, labels)
}

func (m Marks) labels() map[string]string {
	return withoutEmpty(map[string]string{RunIDLabel: m.RunID, BeatLabel: m.Beat})
}

func withoutEmpty(values map[string]string) map[string]string {
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	return values
}

// Of reads the marks of an object of that kind. A copy has none.
func Of(kind string, object metav1.Object) Marks {
	annotations := object.GetAnnotations()
	switch {
	case IsCopy(kind, object):
		return Marks{}
	case object.GetLabels()[ObjectAnnotation] != "":
		return fromLabels(object.GetLabels())
	case annotations[ObjectAnnotation] != "":
		return decode(annotations, object.GetLabels())
	case annotations[CreatedAnnotation] == Created(string(UntilDeleted), kind, object.GetName()):
		// Its owner was never taken off, and so is no claim.
		return Marks{Lifetime: UntilDeleted}
	case annotations[CreatedAnnotation] == Created(string(ForRun), kind, object.GetName()):
		// Version 1 never let go, so a missing owner is one that is not known.
		return Marks{Lifetime: ForRun, Holder: cmp.Or(annotations[OwnerAnnotation], unknownMachine), RunID: object.GetLabels()[RunIDLabel]}
	}
	return Marks{}
}

// Named is the UID or the Place that the object's marks name. It is empty unless they are of version 2.
func Named(object metav1.Object) string {
	return cmp.Or(object.GetLabels()[ObjectAnnotation], object.GetAnnotations()[ObjectAnnotation])
}

// IsCopy reports whether the object has version 2 marks that were put on another.
func IsCopy(kind string, object metav1.Object) bool {
	switch Named(object) {
	case "", string(object.GetUID()):
		return false
	case Place(kind, object.GetNamespace(), object.GetName()):
		// One that was restored to the same place was written by some other program.
		writes := object.GetManagedFields()
		isOurs := func(write metav1.ManagedFieldsEntry) bool { return write.Manager == creator }
		return len(writes) > 0 && !slices.ContainsFunc(writes, isOurs)
	}
	return true
}

func decode(annotations, labels map[string]string) Marks {
	m := Marks{Holder: annotations[OwnerAnnotation], Home: annotations[HomeAnnotation], RunID: labels[RunIDLabel], Beat: labels[BeatLabel]}
	created := strings.Fields(annotations[CreatedAnnotation])
	if len(created) < 3 || created[0] != "v2" {
		return m
	}
	m.Lifetime = Lifetime(created[1])
	if created[2] != unknownProject {
		m.Project = created[2]
	}
	return m
}
