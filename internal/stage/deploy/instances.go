package deploy

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/result"
)

// originLabel holds the Origin of an instance, which is an object made from a manifest that has only a generateName.
const originLabel = "verify/instance-of"

// Origin tells which of a project's configs made an instance, and for which namespace. Several may use the same prefix.
type Origin string

// OriginOf takes the config's file as a path from the project's folder, so that every checkout has the same.
func OriginOf(file, name, namespace string) Origin {
	return Origin(fmt.Sprintf("v1_%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", file, name, namespace))))
}

// NameInstances gives each object that has only a generateName a name, and its origin.
func NameInstances(all []manifest.Object, origin Origin) {
	for _, object := range all {
		labels, _, err := unstructured.NestedNullCoercingStringMap(object.Object, "metadata", "labels")
		if !manifest.IsUnnamed(object) || err != nil {
			continue // the server explains labels of another shape
		}
		if labels == nil {
			labels = map[string]string{}
		}
		labels[originLabel] = string(origin)
		object.SetLabels(labels)
	}
	manifest.GenerateNames(all)
}

// Leftovers says whose instances are to be removed.
type Leftovers struct {
	OfDeploys bool
	// OfEndedRuns are those that a run has kept, or had when it was killed.
	OfEndedRuns bool
}

// includes never picks what a run still has, this one included, unless `verify deploy` created it.
func (l Leftovers) includes(id owner.Identity, m marks.Marks) bool {
	if m.Project != id.Project || m.Holder == marks.Owner() {
		return false
	}
	return l.OfDeploys && id.HasDeployed(m) || l.OfEndedRuns && id.IsAbandoned(m)
}

// RemoveInstances removes what the config has made earlier of those objects that have only a generateName.
// Not even Force removes any other, since the config does not name it.
func (r Remover) RemoveInstances(ctx context.Context, all []manifest.Object, which Leftovers) error {
	var failures []error
	for _, object := range slices.Backward(all) {
		if manifest.IsUnnamed(object) {
			failures = append(failures, r.removeInstancesOf(ctx, object, which))
		}
	}
	return errors.Join(failures...)
}

func (r Remover) removeInstancesOf(ctx context.Context, unnamed manifest.Object, which Leftovers) error {
	ref, err := r.RefOf(ctx, unnamed)
	if meta.IsNoMatchError(err) {
		return nil // without its definition, no object of a kind exists
	}
	if err != nil {
		return err
	}
	ofKind, err := r.Find(ctx, ref)
	if apierrors.IsForbidden(err) {
		r.Sink.Warnf("earlier instances of %s %s may remain: %v", unnamed.GetKind(), unnamed.GetGenerateName(), err)
		return nil
	}
	failures := []error{err}
	for _, live := range ofKind {
		if live.GetGenerateName() != unnamed.GetGenerateName() || !which.includes(r.Identity, owner.MarksOf(live)) {
			continue
		}
		instance := ref.One(live)
		switch Origin(live.GetLabels()[originLabel]) {
		case "":
			r.Sink.Warnf("left %s, which does not say which config made it; to remove it: %s", instance, r.Describe(instance).Remove)
			r.note(result.Effects{Spared: 1})
		case r.Origin:
			failures = append(failures, r.removeInstance(ctx, instance, which))
		default:
			r.Sink.Progressf("left %s, which was made by another config or for another namespace", instance)
		}
	}
	return errors.Join(failures...)
}

func (r Remover) removeInstance(ctx context.Context, instance objects.Ref, which Leftovers) error {
	s := owner.ObjectSubject(instance)
	wasThere, err := owner.DeleteIf(ctx, r.Client, instance, func(found *owner.Found) error {
		if !which.includes(r.Identity, found.Marks) {
			return notOursError("which a run has just taken")
		}
		return s.CheckNotInUse(found)
	})
	if wasThere && err == nil {
		r.Sink.Progressf("deleted %s", instance)
		r.note(result.Effects{ObjectsDeleted: 1})
	}
	return r.unlessLeft(s, err)
}
