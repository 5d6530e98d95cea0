package owner

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

// ReleaseKind is the Kind in a release's Key.
const ReleaseKind = "Helm release"

// ReleaseKey is the key of a Helm release.
func ReleaseKey(namespace, name string) Key {
	return Key{Group: "helm.sh", Kind: ReleaseKind, Namespace: namespace, Name: name}
}

// ReleaseSubject is a Helm release. Its marks are labels on the records that Helm keeps of its revisions.
func ReleaseSubject(namespace, name string) Subject {
	return Subject{Key: ReleaseKey(namespace, name), name: "release " + name, store: releaseStore{namespace, name}}
}

// RecordResource is the resource in which Helm keeps its records. It is empty if they are outside the cluster.
func RecordResource() string {
	switch os.Getenv("HELM_DRIVER") {
	case "", "secret", "secrets":
		return "secrets"
	case "configmap", "configmaps":
		return "configmaps"
	}
	return ""
}

// CanMarkReleases is false if Helm keeps its records outside the cluster. A ReleaseSubject is then never found.
func CanMarkReleases() bool { return RecordResource() != "" }

// ReleaseOf returns the name of the release that the object is a record of, or else nothing.
func ReleaseOf(object manifest.Object) string {
	labels := object.GetLabels()
	if labels["owner"] != "helm" || !strings.HasPrefix(object.GetName(), "sh.helm.release.") {
		return ""
	}
	return labels["name"]
}

// ReleaseStatus is Helm's word for the state of a release, such as "deployed". It is empty for an object.
func (f *Found) ReleaseStatus() string {
	if len(f.records) == 0 {
		return ""
	}
	return f.Object.GetLabels()["status"]
}

// IsPending reports whether Helm began to change a release and has not finished. It refuses to upgrade such a one.
func (f *Found) IsPending() bool { return strings.HasPrefix(f.ReleaseStatus(), "pending-") }

type releaseStore struct{ namespace, name string }

func (s releaseStore) ref(ctx context.Context, c objects.Client) (objects.Ref, error) {
	return c.Resolve(ctx, RecordResource(), "owner=helm,name="+s.name, s.namespace)
}

func (s releaseStore) read(ctx context.Context, c objects.Client) (*Found, error) {
	if !CanMarkReleases() {
		return nil, nil
	}
	r, err := s.ref(ctx, c)
	if err != nil {
		return nil, err
	}
	records, err := c.Find(ctx, r)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	slices.SortFunc(records, func(a, b manifest.Object) int { return cmp.Compare(revisionOf(a), revisionOf(b)) })
	latest := records[len(records)-1]
	return &Found{
		Marks: marks.OfRelease(records), Object: latest, Created: records[0].GetCreationTimestamp().Time, records: records,
		// Helm prunes old records, so the marks move on to name the latest.
		isBound: marks.Named(latest) == string(latest.GetUID()),
	}, nil
}

func revisionOf(record manifest.Object) int {
	revision, _ := strconv.Atoi(record.GetLabels()["version"]) // Helm wrote it
	return revision
}

// write updates rather than patches, which takes no right that Helm itself does not need.
func (s releaseStore) write(ctx context.Context, c objects.Client, found *Found, m marks.Marks, manager string) (manifest.Object, error) {
	r, err := s.ref(ctx, c)
	if err != nil {
		return nil, err
	}
	labels := m.AsLabels(string(found.Object.GetUID()))
	latest, err := c.Update(ctx, r.One(found.Object), manager, relabelled(found.Object, labels))
	if err != nil {
		return nil, err
	}
	// A rollback brings back the labels of an older record, so none may name another holder.
	for _, older := range found.records[:len(found.records)-1] {
		holder := older.GetLabels()[marks.OwnerAnnotation]
		if holder == "" || holder == labels[marks.OwnerAnnotation] {
			continue
		}
		_, err := c.Update(ctx, r.One(older), manager, relabelled(older, labels))
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return latest, nil
}

func relabelled(record manifest.Object, releaseLabels map[string]string) manifest.Object {
	labels := record.GetLabels()
	for _, key := range slices.Concat(marks.LabelKeys, []string{marks.ReleaseLabelV1}) {
		delete(labels, key)
	}
	maps.Copy(labels, releaseLabels)
	changed := record.DeepCopy()
	changed.SetLabels(labels)
	return changed
}
