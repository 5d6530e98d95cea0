package owner

import (
	"context"
	"errors"
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/creation"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/result"
)

// sender makes one request that creates an object, and fails if there is one.
type sender func(context.Context, objects.Ref, manifest.Object) (manifest.Object, error)

var errCreatedByAnother = errors.New("someone else has just created it")

// create enters the new object in the ledger.
func (o Owner) create(ctx context.Context, r objects.Ref, wanted manifest.Object, send sender) error {
	resource := o.Describe(r)
	o.Sink(result.Event{Kind: result.Creating, Resource: &resource})
	created, mayExist, err := o.createMarked(ctx, r, wanted, o.Identity.NewMarks(), send)
	switch {
	case err == nil:
		o.enterObject(r, created)
	case mayExist:
		o.Enter(Entry{Key: KeyOf(r), Resource: resource, Remove: func(ctx context.Context) error { return o.deleteIfLanded(ctx, r) }})
	default:
		o.Sink(result.Event{Kind: result.Released, Resource: &resource})
	}
	return err
}

// createMarked puts the marks into the very request that creates the object, so that not even a killed run leaves one without.
// After an error, mayExist says that a request may have been carried out all the same.
func (o Owner) createMarked(
	ctx context.Context, r objects.Ref, wanted manifest.Object, m marks.Marks, send sender,
) (created manifest.Object, mayExist bool, err error) {
	marked := wanted.DeepCopy()
	annotations, labels := m.For(r.Kind(), marks.Place(r.Kind(), r.Namespace, r.Name))
	marked.SetAnnotations(merged(marked.GetAnnotations(), annotations))
	marked.SetLabels(merged(marked.GetLabels(), labels))
	o.Holdings.add(ctx, o.Client, ObjectSubject(r))
	o.ExpectEnding(ctx, r, wanted)

	var attempts creation.Creation
	action := "apply " + r.String()
	err = attempts.Do(ctx, o.Retry(action), creation.Requests{
		Send: func(ctx context.Context) (err error) {
			created, err = send(ctx, r, marked)
			return err
		},
		HasLanded: func(ctx context.Context, _ error) (landed bool, err error) {
			created, err = o.findLanded(ctx, r)
			return created != nil, err
		},
	})
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		o.Holdings.drop(KeyOf(r))
		return nil, false, fmt.Errorf("cannot create %s: %w", r, errCreatedByAnother)
	}
	if err != nil {
		if !attempts.MayExist {
			o.Holdings.drop(KeyOf(r))
		}
		return nil, attempts.MayExist, fault.Refused(action, err)
	}
	o.Sink.Progressf("created %s", r)
	o.Holdings.noteWritten(r, created)
	o.bind(ctx, r, created, m)
	return created, true, nil
}

// bind has the marks name the object by its UID. If that fails they go on naming its place, which a copy has only if it is restored there.
func (o Owner) bind(ctx context.Context, r objects.Ref, created manifest.Object, m marks.Marks) {
	uid := created.GetUID()
	annotations, labels := m.For(r.Kind(), string(uid))
	patch := metadataPatch{UID: uid, Annotations: setOrRemove(nil, annotations), Labels: setOrRemove(nil, labels)}
	_, _ = patchMetadata(ctx, o.Client, r, marks.Manager, patch)
}

// findLanded returns nil unless a request of this process created the object.
func (o Owner) findLanded(ctx context.Context, r objects.Ref) (manifest.Object, error) {
	found, err := ObjectSubject(r).Look(ctx, o.Client)
	if found == nil || !isHeldHere(found.Marks) || found.Marks.Lifetime == "" {
		return nil, err
	}
	return found.Object, nil
}

func (o Owner) deleteIfLanded(ctx context.Context, r objects.Ref) error {
	landed, err := o.findLanded(ctx, r)
	if landed == nil {
		return err
	}
	return o.deleteOwn(ctx, r, landed)
}

// merged is nil if both are empty, which leaves the field out of a request.
func merged(values, more map[string]string) map[string]string {
	if len(values)+len(more) == 0 {
		return nil
	}
	all := map[string]string{}
	maps.Copy(all, values)
	maps.Copy(all, more)
	return all
}
