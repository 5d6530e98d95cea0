package owner

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/source/manifest"
)

// fieldSet is the FieldsV1 of a field manager, in which each field's name has "f:" before it.
type fieldSet map[string]fieldSet

func fieldsOf(write metav1.ManagedFieldsEntry) fieldSet {
	fields := fieldSet{}
	if write.FieldsV1 != nil {
		_ = json.Unmarshal(write.FieldsV1.GetRawBytes(), &fields) // the server wrote it
	}
	return fields
}

// withStringDataKeys gives our field manager the keys of a Secret that it or kubectl once applied as stringData.
// The server has moved those to data, where they have no manager, and so no apply would remove them.
func withStringDataKeys(live manifest.Object, writes []metav1.ManagedFieldsEntry) ([]metav1.ManagedFieldsEntry, error) {
	ours := slices.IndexFunc(writes, isOurApply)
	if ours < 0 || live.GetAPIVersion() != "v1" || live.GetKind() != "Secret" {
		return writes, nil
	}
	var lastApplied struct {
		StringData map[string]string `json:"stringData"`
	}
	// An annotation that is missing or unreadable names no keys.
	_ = json.Unmarshal([]byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &lastApplied)

	fields, orphans := fieldsOf(writes[ours]), fieldSet{}
	data, _, _ := unstructured.NestedStringMap(live.Object, "data") // the server wrote it
	for key := range data {
		_, wasKubectls := lastApplied.StringData[key]
		wasOurs := fields["f:stringData"]["f:"+key] != nil
		hasManager := slices.ContainsFunc(writes, func(write metav1.ManagedFieldsEntry) bool {
			return fieldsOf(write)["f:data"]["f:"+key] != nil
		})
		if (wasOurs || wasKubectls) && !hasManager {
			orphans["f:"+key] = fieldSet{}
		}
	}
	if len(orphans) == 0 {
		return writes, nil
	}
	maps.Copy(orphans, fields["f:data"])
	fields["f:data"] = orphans
	encoded, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	writes[ours].FieldsV1 = &metav1.FieldsV1{}
	return writes, writes[ours].FieldsV1.UnmarshalJSON(encoded)
}
