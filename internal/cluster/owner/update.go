package owner

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

// prepared is a copy of the object as it is sent: in its namespace, and without marks that were copied into its manifest.
func prepared(r objects.Ref, object manifest.Object) manifest.Object {
	wanted := object.DeepCopy()
	wanted.SetNamespace(r.Namespace)
	for _, key := range marks.AnnotationKeys {
		unstructured.RemoveNestedField(wanted.Object, "metadata", "annotations", key)
	}
	for _, key := range marks.LabelKeys {
		unstructured.RemoveNestedField(wanted.Object, "metadata", "labels", key)
	}
	if r.Is("", "Secret") {
		manifest.EncodeStringData(wanted)
	}
	return wanted
}

// update applies an object that this run holds. It leaves the marks as they are.
func (o Owner) update(ctx context.Context, r objects.Ref, live, wanted manifest.Object) (hasChanged bool, err error) {
	o.ExpectEnding(ctx, r, wanted)
	taken, err := o.takeOverFields(ctx, r, live)
	if err != nil {
		return false, err
	}
	applied := wanted.DeepCopy()
	// The UID keeps the request from creating the object anew, without marks, or from changing another of its name.
	applied.SetUID(live.GetUID())
	keptAnnotations := append(slices.Clone(marks.AnnotationKeys), corev1.LastAppliedConfigAnnotation)
	applied.SetAnnotations(merged(appliedEarlier(taken, taken.GetAnnotations(), keptAnnotations), applied.GetAnnotations()))
	applied.SetLabels(merged(appliedEarlier(taken, taken.GetLabels(), marks.LabelKeys), applied.GetLabels()))
	written, err := objects.Call(ctx, o.Client, "apply "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		return o.SendApply(ctx, r, applied)
	})
	if err != nil {
		return false, err
	}
	hasChanged = written.GetResourceVersion() != taken.GetResourceVersion()
	if isConfig(r) {
		written, err = o.keepTimeOfData(ctx, r, live, written)
	}
	if err == nil {
		o.Holdings.noteWritten(r, written)
	}
	return hasChanged, err
}

func isOurApply(write metav1.ManagedFieldsEntry) bool {
	return write.Manager == k8sjob.ManagedBy && write.Operation == metav1.ManagedFieldsOperationApply && write.Subresource == ""
}

// manages reports whether the entry holds a field, label or annotation of that name.
func manages(write metav1.ManagedFieldsEntry, name string) bool {
	return write.FieldsV1 != nil && bytes.Contains(write.FieldsV1.GetRawBytes(), []byte(strconv.Quote("f:"+name)))
}

// appliedEarlier picks those of the keys that our field manager holds. An apply that left them out would remove them.
func appliedEarlier(live manifest.Object, values map[string]string, keys []string) map[string]string {
	writes := live.GetManagedFields()
	ours := slices.IndexFunc(writes, isOurApply)
	picked := maps.Clone(values)
	maps.DeleteFunc(picked, func(key, _ string) bool {
		return ours < 0 || !slices.Contains(keys, key) || !manages(writes[ours], key)
	})
	return picked
}

// takeOverFields gives our field manager what `kubectl apply`, Skaffold or a plain create of ours has set.
// An apply removes only the fields of its own manager, so they would otherwise outlive their removal from the manifest.
func (o Owner) takeOverFields(ctx context.Context, r objects.Ref, live manifest.Object) (manifest.Object, error) {
	err := ObjectSubject(r).untilUnchanged(ctx, o.Client, func() error {
		writes, err := takenOver(live)
		if err != nil || equality.Semantic.DeepEqual(writes, live.GetManagedFields()) {
			return err
		}
		patch := metadataPatch{ResourceVersion: live.GetResourceVersion(), ManagedFields: writes}
		patched, patchErr := patchMetadata(ctx, o.Client, r, marks.Manager, patch)
		if patchErr == nil {
			live = patched
			return nil
		}
		current, err := o.Require(ctx, r)
		if err != nil {
			return err
		}
		live = current[0]
		return patchErr
	})
	return live, err
}

// takenOver is the object's managedFields after takeOverFields.
func takenOver(live manifest.Object) ([]metav1.ManagedFieldsEntry, error) {
	earlier := sets.New(k8sjob.ManagedBy, "kubectl-client-side-apply")
	writes := live.GetManagedFields()
	for i, write := range writes {
		isServerSideKubectl := write.Manager == "kubectl" && write.Operation == metav1.ManagedFieldsOperationApply && write.Subresource == ""
		if isServerSideKubectl {
			// csaupgrade takes over from updates only.
			writes[i].Manager, writes[i].Operation = "kubectl-server-side-apply", metav1.ManagedFieldsOperationUpdate
		}
		isClientSideApply := write.Operation == metav1.ManagedFieldsOperationUpdate && manages(write, corev1.LastAppliedConfigAnnotation)
		if isServerSideKubectl || isClientSideApply {
			earlier.Insert(writes[i].Manager)
		}
	}
	upgraded := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{ManagedFields: writes}}
	err := csaupgrade.UpgradeManagedFields(upgraded, earlier, k8sjob.ManagedBy)
	if err != nil {
		return nil, err
	}
	return withStringDataKeys(live, upgraded.ManagedFields)
}

func isConfig(r objects.Ref) bool { return r.Is("", "ConfigMap") || r.Is("", "Secret") }

// dataChangedAt is when the data of a ConfigMap or Secret last changed, as far as its field managers tell.
func dataChangedAt(config manifest.Object) metav1.Time {
	at := config.GetCreationTimestamp()
	for _, write := range config.GetManagedFields() {
		holdsData := manages(write, "data") || manages(write, "binaryData") || manages(write, "stringData")
		if holdsData && write.Time != nil && at.Before(write.Time) {
			at = *write.Time
		}
	}
	return at
}

// keepTimeOfData corrects our field manager's time after an apply that changed no data, but perhaps a label or who manages what.
// Pods are judged by that time: one that started before it has read older config.
func (o Owner) keepTimeOfData(ctx context.Context, r objects.Ref, before, after manifest.Object) (manifest.Object, error) {
	for _, field := range []string{"data", "binaryData"} {
		if !equality.Semantic.DeepEqual(before.Object[field], after.Object[field]) {
			return after, nil
		}
	}
	changedAt, shownAt := dataChangedAt(before), dataChangedAt(after)
	writes := after.GetManagedFields()
	ours := slices.IndexFunc(writes, isOurApply)
	if ours < 0 || changedAt.Equal(&shownAt) {
		return after, nil
	}
	writes[ours].Time = &changedAt
	// The server drops a write that changes nothing but such a time, so this one is also a heartbeat.
	beat := map[string]*string{marks.BeatLabel: new("at-" + after.GetResourceVersion())}
	patch := metadataPatch{ResourceVersion: after.GetResourceVersion(), ManagedFields: writes, Labels: beat}
	corrected, err := patchMetadata(ctx, o.Client, r, marks.Manager, patch)
	if apierrors.IsConflict(err) {
		return after, nil // someone else has written since, and the later time is the safer one
	}
	return corrected, err
}
