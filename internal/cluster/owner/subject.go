package owner

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

// Subject is something that carries marks: an object, or a Helm release.
type Subject struct {
	Key Key
	// name names it in a sentence.
	name  string
	store markStore
}

func (s Subject) String() string { return s.name }

// markStore is where a Subject keeps its marks.
type markStore interface {
	// read returns nil if there is no such thing.
	read(ctx context.Context, c objects.Client) (*Found, error)
	// write returns the new Found.Object. It fails with a conflict if the thing has changed since it was read.
	write(ctx context.Context, c objects.Client, found *Found, m marks.Marks, manager string) (manifest.Object, error)
}

// Found is a Subject as it was read.
type Found struct {
	Marks marks.Marks
	// Object is the object itself, or the record of a release's latest revision.
	Object manifest.Object
	// Created is by the API server's clock.
	Created time.Time

	// isBound says that the marks name Object by its UID.
	isBound bool
	// records are those of a release, the oldest first.
	records []manifest.Object
}

// Look returns nil if there is no such thing.
func (s Subject) Look(ctx context.Context, c objects.Client) (*Found, error) {
	return s.store.read(ctx, c)
}

// Remark gives the thing the marks that choose returns, unless it has changed in between, in which case choose is asked again.
// So of several processes, each chooses on what the one before it wrote. It returns nil if there is no such thing.
func (s Subject) Remark(ctx context.Context, c objects.Client, choose func(*Found) (marks.Marks, error)) (*Found, error) {
	return s.remarkAs(ctx, c, marks.Manager, choose)
}

func (s Subject) remarkAs(ctx context.Context, c objects.Client, manager string, choose func(*Found) (marks.Marks, error)) (*Found, error) {
	var found *Found
	err := s.untilUnchanged(ctx, c, func() (err error) {
		found, err = s.Look(ctx, c)
		if err != nil || found == nil {
			return err
		}
		chosen, err := choose(found)
		if err != nil {
			return err
		}
		needsBinding := isHeldHere(chosen) && !found.isBound
		if chosen == found.Marks && !needsBinding {
			return nil
		}
		found.Object, err = s.store.write(ctx, c, found, chosen, manager)
		found.Marks = chosen
		return err
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// untilUnchanged repeats a read and the write that rests on it, for as long as the thing changes or goes in between.
func (s Subject) untilUnchanged(ctx context.Context, c objects.Client, readAndWrite func() error) error {
	var backoff kube.Backoff
	for began := time.Now(); ; {
		err := readAndWrite()
		if !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			return err
		}
		if time.Since(began) > c.Retry("").Limit() || !kube.Sleep(ctx, backoff.Next()) {
			return fmt.Errorf("%s keeps changing: %w", s, err)
		}
	}
}

// ObjectSubject is the object that r names.
func ObjectSubject(r objects.Ref) Subject {
	return Subject{Key: KeyOf(r), name: r.String(), store: objectStore{r}}
}

// MarksOf reads an object's marks.
func MarksOf(object manifest.Object) marks.Marks { return marks.Of(object.GetKind(), object) }

type objectStore struct{ ref objects.Ref }

func (s objectStore) read(ctx context.Context, c objects.Client) (*Found, error) {
	listed, err := c.Find(ctx, s.ref)
	if err != nil || len(listed) == 0 {
		return nil, err
	}
	object := listed[0]
	return &Found{
		Marks: MarksOf(object), Object: object, Created: object.GetCreationTimestamp().Time,
		isBound: marks.Named(object) == string(object.GetUID()),
	}, nil
}

func (s objectStore) write(ctx context.Context, c objects.Client, found *Found, m marks.Marks, manager string) (manifest.Object, error) {
	annotations, labels := m.For(s.ref.Kind(), string(found.Object.GetUID()))
	return patchMetadata(ctx, c, s.ref, manager, metadataPatch{
		ResourceVersion: found.Object.GetResourceVersion(),
		Annotations:     setOrRemove(marks.AnnotationKeys, annotations),
		Labels:          setOrRemove(marks.LabelKeys, labels),
	})
}

// metadataPatch is a merge patch, in which a nil value removes its key. UID and ResourceVersion are preconditions.
type metadataPatch struct {
	UID             types.UID                   `json:"uid,omitempty"`
	ResourceVersion string                      `json:"resourceVersion,omitempty"`
	Annotations     map[string]*string          `json:"annotations,omitempty"`
	Labels          map[string]*string          `json:"labels,omitempty"`
	ManagedFields   []metav1.ManagedFieldsEntry `json:"managedFields,omitempty"`
}

func patchMetadata(ctx context.Context, c objects.Client, r objects.Ref, manager string, patch metadataPatch) (manifest.Object, error) {
	body, err := json.Marshal(map[string]metadataPatch{"metadata": patch})
	if err != nil {
		return nil, err
	}
	return c.Patch(ctx, r, manager, types.MergePatchType, body)
}

func setOrRemove(keys []string, values map[string]string) map[string]*string {
	changes := map[string]*string{}
	for _, key := range keys {
		changes[key] = nil
	}
	for key, value := range values {
		changes[key] = &value
	}
	return changes
}
