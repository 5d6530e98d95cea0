package steps

import (
	"encoding/base64"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/verify/verify/internal/source/manifest"
)

// secretsIn lists those of a Secret's values that a text read from it gives away, each encoded and decoded.
func secretsIn(text string, secret manifest.Object) []string {
	data, _, _ := unstructured.NestedStringMap(secret.Object, "data") // the server has checked its shape
	// kubectl apply keeps the whole manifest in this annotation.
	hasManifest := strings.Contains(text, `stringData`) && secret.GetAnnotations()[corev1.LastAppliedConfigAnnotation] != ""
	var secrets []string
	for _, encoded := range data {
		if hasManifest || strings.Contains(text, encoded) {
			decoded, _ := base64.StdEncoding.DecodeString(encoded)
			secrets = append(secrets, encoded, string(decoded))
		}
	}
	return secrets
}
