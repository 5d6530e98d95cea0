package manifest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// StampAnnotation holds a digest of the ConfigMaps and Secrets that a pod reads. Without
// it, a change to them would leave the old pods running, and tests would pass on those.
const StampAnnotation = "verify/config-digest"

// Stamp marks the pods of workloads with what they read among configs. Jobs and
// bare Pods cannot be changed, and so are marked only if they can be replaced.
func Stamp(objects, configs []Object, replaceable bool) {
	for _, object := range objects {
		var pod []string
		switch kind := object.GetKind(); {
		case kind == "Deployment" || kind == "StatefulSet" || kind == "DaemonSet" || replaceable && kind == "Job":
			pod = []string{"spec", "template"}
		case !replaceable || kind != "Pod":
			continue
		}
		if digest := ConfigDigest(object, configs); digest != "" {
			// The server explains an object of another shape.
			_ = unstructured.SetNestedField(object.Object, digest, append(pod, "metadata", "annotations", StampAnnotation)...)
		}
	}
}

// ConfigDigest is empty if the object refers to none of the ConfigMaps and Secrets among configs.
func ConfigDigest(object Object, configs []Object) string {
	named, read := map[string]bool{}, map[string]Object{}
	noteReferences(object.Object["spec"], named)
	for _, config := range configs {
		if name := config.GetKind() + "/" + config.GetName(); named[name] && sameNamespace(object, config) {
			read[name] = config
		}
	}
	if len(read) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(read)) {
		for _, field := range []string{"data", "binaryData", "stringData"} {
			_ = json.NewEncoder(sum).Encode(read[name].Object[field]) // it was read from JSON
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

func sameNamespace(a, b Object) bool {
	return a.GetNamespace() == b.GetNamespace() || a.GetNamespace() == "" || b.GetNamespace() == ""
}

// noteReferences finds fields such as configMapRef, secretKeyRef and a volume's secret, at any depth.
func noteReferences(value any, named map[string]bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			noteReferences(item, named)
		}
	case map[string]any:
		for key, field := range value {
			if reference, ok := field.(map[string]any); ok && strings.HasPrefix(key, "configMap") {
				named[fmt.Sprint("ConfigMap/", reference["name"])] = true
			} else if ok && strings.HasPrefix(key, "secret") {
				named[fmt.Sprint("Secret/", reference["name"])], named[fmt.Sprint("Secret/", reference["secretName"])] = true, true
			}
			noteReferences(field, named)
		}
	}
}

// Configs picks the ConfigMaps and Secrets.
func Configs(objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(object Object) bool { return object.GetKind() != "ConfigMap" && object.GetKind() != "Secret" })
}
