package owner

import (
	"fmt"
	"maps"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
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

// Identity is who marks objects, and for how long.
type Identity struct {
	RunID    string
	Lifetime Lifetime
}

// String tells this run from any other, even where the process is not known.
func (id Identity) String() string { return marks.Owner() + " " + id.RunID }

func createdMark(lifetime Lifetime, object manifest.Object) string {
	return marks.Created(string(lifetime), object.GetKind(), object.GetName())
}

// CreatedFor reports whether this program created the object, with that lifetime.
func CreatedFor(lifetime Lifetime, object manifest.Object) bool {
	return object.GetAnnotations()[marks.CreatedAnnotation] == createdMark(lifetime, object)
}

// Owns reports whether this very run created the object.
func (id Identity) Owns(object manifest.Object) bool {
	return object.GetAnnotations()[marks.OwnerAnnotation] == id.String() && CreatedFor(id.Lifetime, object)
}

// mark says on the object that this run created it.
func (id Identity) mark(object manifest.Object) {
	annotate(object, marks.CreatedAnnotation, createdMark(id.Lifetime, object))
	annotate(object, marks.OwnerAnnotation, id.String())
	if id.Lifetime == ForRun {
		object.SetLabels(with(object.GetLabels(), k8sjob.RunIDLabel, id.RunID))
	}
}

func annotate(object manifest.Object, key, value string) {
	object.SetAnnotations(with(object.GetAnnotations(), key, value))
}

func with(values map[string]string, key, value string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, values)
	all[key] = value
	return all
}

// checkNotInUse refuses another run's object. Sharing it, either run could test the other's version.
func (id Identity) checkNotInUse(name string, object manifest.Object) error {
	holder := object.GetAnnotations()[marks.OwnerAnnotation]
	if !CreatedFor(ForRun, object) || holder == id.String() {
		return nil
	}
	run := object.GetLabels()[k8sjob.RunIDLabel]
	switch process := marks.OfOwner(holder); {
	case process == marks.Dead, process == marks.Unknown && run == id.RunID:
		return nil
	case process == marks.Alive:
		return fmt.Errorf("%s is in use by run %s on this machine; wait for that, or use another namespace", name, run)
	}
	return fmt.Errorf("%s may be in use by run %s; use another namespace or, if that run has ended, `verify clean --run-id %[2]s`", name, run)
}

// keepDeployMark leaves an object to `verify delete`, though another run updates it.
func keepDeployMark(object manifest.Object) {
	annotate(object, marks.CreatedAnnotation, createdMark(UntilDeleted, object))
}
