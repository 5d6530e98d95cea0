package manifest

import (
	"encoding/base64"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// IsSecret reports whether the object is a Secret of the core API.
func IsSecret(object Object) bool {
	return object.GetKind() == "Secret" && object.GetAPIVersion() == "v1"
}

// EncodeStringData does what the server would. Left to it, the keys would have no manager, and so would never be removed.
func EncodeStringData(secret Object) {
	texts, hasTexts, err := unstructured.NestedStringMap(secret.Object, "stringData")
	if err != nil || !hasTexts {
		return // the server explains a Secret of another shape
	}
	if secret.Object["data"] == nil {
		delete(secret.Object, "data")
	}
	for key, text := range texts {
		err := unstructured.SetNestedField(secret.Object, base64.StdEncoding.EncodeToString([]byte(text)), "data", key)
		if err != nil {
			return
		}
	}
	delete(secret.Object, "stringData")
}
