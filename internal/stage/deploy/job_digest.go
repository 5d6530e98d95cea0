package deploy

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

// specAnnotation holds a digest of what cannot be changed in a chart's Job or Pod. Unlike the live spec, it shows a field that was dropped.
const specAnnotation = "verify/spec-digest"

// specDigest leaves out the fields that an update may change.
func specDigest(object manifest.Object) string {
	spec, _, _ := unstructured.NestedMap(object.Object, "spec") // the server explains another shape
	for _, mutable := range []string{"suspend", "parallelism", "backoffLimit", "activeDeadlineSeconds", "ttlSecondsAfterFinished"} {
		delete(spec, mutable)
	}
	text, _ := json.Marshal(spec) // it was read from JSON
	return fmt.Sprintf("v1 %.8x", sha256.Sum256(text))
}

func signSpec(object manifest.Object) {
	annotations, _, err := unstructured.NestedNullCoercingStringMap(object.Object, "metadata", "annotations")
	if err != nil {
		return // the server explains annotations of another shape
	}
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[specAnnotation] = specDigest(object)
	object.SetAnnotations(annotations)
}

// hasOtherSpec reports whether no upgrade can make the live Job or Pod the wanted one.
func (e *Editor) hasOtherSpec(ctx context.Context, live, wanted manifest.Object) (bool, error) {
	if digest := live.GetAnnotations()[specAnnotation]; digest != "" {
		return digest != specDigest(wanted), nil
	}
	r, err := e.Owner.RefOf(ctx, live)
	if err != nil {
		return false, err
	}
	_, refusal := e.Owner.Preview(ctx, r, wanted) // Helm reports any other error
	return owner.IsRefusedAsImmutable(refusal), nil
}
