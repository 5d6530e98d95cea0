package manifest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// StampAnnotation holds a digest of the ConfigMaps and Secrets that a pod reads. Without
// it, a change to them would leave the old pods running, and tests would pass on those.
const StampAnnotation = "verify/config-digest"

// SignatureAnnotation holds a digest of the pod template that this program has rendered for a chart's workload.
// A new one tells a change by another run from one by Helm alone, which the API server records alike.
const SignatureAnnotation = "verify/template-digest"

// Sign puts SignatureAnnotation on a Deployment, StatefulSet or DaemonSet, and not on its pods. It leaves other objects as they are.
func Sign(object Object) {
	if !slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, object.GetKind()) {
		return
	}
	template, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template") // the server explains another shape
	text, _ := json.Marshal(template)                                                   // it was read from JSON
	setAnnotation(object, nil, SignatureAnnotation, fmt.Sprintf("v1 %.8x", sha256.Sum256(text)))
}

// Configs are ConfigMaps and Secrets. Of two with one name, the later counts.
type Configs struct {
	// Namespace is that of the objects that name none, also of those that read the configs.
	Namespace string
	Objects   []Object
}

// IsConfig reports whether the object is a ConfigMap or a Secret.
func IsConfig(object Object) bool {
	return object.GetAPIVersion() == "v1" && (object.GetKind() == "ConfigMap" || object.GetKind() == "Secret")
}

// ConfigsAmong picks the ConfigMaps and Secrets.
func ConfigsAmong(objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(object Object) bool { return !IsConfig(object) })
}

// podPath is where the object has the pod that is stamped. A CronJob has none, since each of its Jobs reads the config anew.
func podPath(object Object) (path []string, hasPod bool) {
	switch object.GetKind() {
	case "Pod":
		return nil, true
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job":
		return []string{"spec", "template"}, true
	case "Rollout":
		return []string{"spec", "template"}, object.GroupVersionKind().Group == "argoproj.io"
	}
	return nil, false
}

// Stamp marks the pods of the objects with the digest of what they read.
func (c Configs) Stamp(objects ...Object) {
	for _, object := range objects {
		path, _ := podPath(object)
		if digest := c.Digest(object); digest != "" {
			setAnnotation(object, path, StampAnnotation, digest)
		}
	}
}

// Restart gives a Deployment, StatefulSet or DaemonSet new pods, as `kubectl rollout restart` does. It leaves other objects as they are.
func Restart(object Object, now time.Time) {
	if slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, object.GetKind()) {
		setAnnotation(object, []string{"spec", "template"}, "verify/restarted-at", now.UTC().Format(time.RFC3339Nano))
	}
}

// setAnnotation also copes with the `annotations:` without a value that many charts have.
func setAnnotation(object Object, path []string, key, value string) {
	fields := object.Object
	for _, name := range append(path, "metadata", "annotations") {
		if fields[name] == nil {
			fields[name] = map[string]any{}
		}
		inner, isMap := fields[name].(map[string]any)
		if !isMap {
			return // the server explains an object of another shape
		}
		fields = inner
	}
	fields[key] = value
}

// StampItself puts the digest on the object rather than on its pods. Unlike a Job's pod template, that can always be changed.
func (c Configs) StampItself(object Object) {
	if digest := c.Digest(object); digest != "" {
		setAnnotation(object, nil, StampAnnotation, digest)
	}
}

// Digest is empty if the object's pods read none of the configs.
func (c Configs) Digest(object Object) string {
	read := c.ReadBy(object)
	if len(read) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, config := range read {
		for _, field := range []string{"data", "binaryData", "stringData"} {
			_ = json.NewEncoder(sum).Encode(config.Object[field]) // it was read from JSON
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// ReadBy lists the configs that the object's pods read, by kind and name.
func (c Configs) ReadBy(object Object) []Object {
	if _, hasPod := podPath(object); !hasPod {
		return nil
	}
	named, read := map[string]bool{}, map[string]Object{}
	noteReferences(object.Object["spec"], named)
	for _, config := range c.Objects {
		name := config.GetKind() + "/" + config.GetName()
		if named[name] && cmp.Or(config.GetNamespace(), c.Namespace) == cmp.Or(object.GetNamespace(), c.Namespace) {
			read[name] = config
		}
	}
	var inOrder []Object
	for _, name := range slices.Sorted(maps.Keys(read)) {
		inOrder = append(inOrder, read[name])
	}
	return inOrder
}

// ConfigsNamedBy lists the ConfigMaps and Secrets that the object's pods read, in order, as ConfigMap/NAME or Secret/NAME.
func ConfigsNamedBy(object Object) []string {
	named := map[string]bool{}
	noteReferences(object.Object["spec"], named)
	// A reference has only one of the fields that could name a Secret.
	delete(named, "Secret/<nil>")
	return slices.Sorted(maps.Keys(named))
}

// noteReferences finds the fields of env, envFrom, volumes and projected volumes that name a config, in every kind of container.
func noteReferences(value any, named map[string]bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			noteReferences(item, named)
		}
	case map[string]any:
		for key, field := range value {
			reference, isMap := field.(map[string]any)
			switch {
			case isMap && strings.HasPrefix(key, "configMap"):
				named[fmt.Sprint("ConfigMap/", reference["name"])] = true
			case isMap && strings.HasPrefix(key, "secret"):
				named[fmt.Sprint("Secret/", reference["name"])] = true
				named[fmt.Sprint("Secret/", reference["secretName"])] = true
			}
			noteReferences(field, named)
		}
	}
}

// SameContent reports whether a pod would read the same from two configs. The server turns a Secret's stringData into data.
func SameContent(a, b Object) bool { return maps.Equal(contentOf(a), contentOf(b)) }

func contentOf(config Object) map[string]string {
	content := map[string]string{}
	for _, field := range []string{"data", "binaryData", "stringData"} {
		entries, _, _ := unstructured.NestedNullCoercingStringMap(config.Object, field) // the server refuses another shape
		for key, value := range entries {
			if field == "stringData" {
				value = base64.StdEncoding.EncodeToString([]byte(value))
			}
			content[key] = value
		}
	}
	return content
}
