package manifest

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// EveryImage stands for all the fields of a kind that hold images by default.
const EveryImage = ".*"

// Rule names fields of a kind, as Skaffold's resourceSelector does.
type Rule struct {
	// GroupKind reads like Deployment.apps, or ConfigMap.
	GroupKind string
	// Paths read like .spec.workers.image. A list's index is left out, or written as .*.
	Paths []string
}

// Selector says which fields of an object hold images. Its zero value goes by the defaults.
type Selector struct {
	// Allowed has the fields that hold images, for the kinds whose defaults do not apply. Denied fields are left as they are.
	// Both are keyed by GroupKind, in lower case.
	Allowed, Denied map[string][]string
}

// With adds rules. For a kind that they name, they replace all earlier ones.
func (s Selector) With(allow, deny []Rule) Selector {
	next := Selector{Allowed: map[string][]string{}, Denied: map[string][]string{}}
	maps.Copy(next.Allowed, s.Allowed)
	maps.Copy(next.Denied, s.Denied)
	for _, rule := range slices.Concat(allow, deny) {
		delete(next.Allowed, rule.kind())
		delete(next.Denied, rule.kind())
	}
	for _, rule := range allow {
		next.Allowed[rule.kind()] = append(next.Allowed[rule.kind()], rule.paths()...)
	}
	for _, rule := range deny {
		next.Denied[rule.kind()] = append(next.Denied[rule.kind()], rule.paths()...)
	}
	return next
}

func (r Rule) kind() string { return keyOfKind(schema.ParseGroupKind(r.GroupKind)) }

// keyOfKind ignores case, as kubectl does. A rule for Configmap that matched nothing would leave an older image.
func keyOfKind(kind schema.GroupKind) string { return strings.ToLower(kind.String()) }

func (r Rule) paths() []string {
	paths := slices.Clone(r.Paths)
	for i, path := range paths {
		if path != EveryImage {
			paths[i] = strings.ReplaceAll(path, ".*", "")
		}
	}
	return paths
}

// field is a text somewhere in an object.
type field struct {
	// keys lead to it, without the indexes of lists.
	keys  []string
	value string
}

func (f field) path() string { return "." + strings.Join(f.keys, ".") }

// holdsImage reports whether the field's image is to be replaced.
func (s Selector) holdsImage(kind schema.GroupKind, f field) bool {
	return s.allows(kind, f) && !s.denies(kind, f)
}

func (s Selector) allows(kind schema.GroupKind, f field) bool {
	allowed := s.Allowed[keyOfKind(kind)]
	if len(allowed) > 0 && slices.Contains(allowed, f.path()) {
		return true
	}
	hasDefaults := len(allowed) == 0 || slices.Contains(allowed, EveryImage)
	// A rule that allows a kind without pods, such as ConfigMap, can only mean its fields of that name.
	isNamedImage := len(allowed) > 0 && hasNoPods(kind) && f.keys[len(f.keys)-1] == "image" && !isInFreeMap(f)
	return hasDefaults && (isNamedImage || holdsImageByDefault(kind, f))
}

func (s Selector) denies(kind schema.GroupKind, f field) bool {
	denied := s.Denied[keyOfKind(kind)]
	return len(denied) > 0 && (slices.Contains(denied, EveryImage) || slices.Contains(denied, f.path()))
}

func holdsImageByDefault(kind schema.GroupKind, f field) bool {
	if len(f.keys) < 2 {
		return isCustom(kind) && f.keys[0] == "image"
	}
	parent, key := f.keys[len(f.keys)-2], f.keys[len(f.keys)-1]
	switch {
	case hasNoPods(kind):
		return false
	case key == "reference":
		return strings.HasSuffix(f.path(), ".volumes.image.reference")
	case !isCustom(kind):
		return key == "image" && slices.Contains([]string{"containers", "initContainers", "ephemeralContainers"}, parent)
	case kind.Group == "platform.confluent.io" && parent == "image":
		return key == "application" || key == "init"
	}
	// The schema of a custom kind is not known, and an image that is left would be older code.
	return key == "image" && !isInFreeMap(f)
}

// isCustom reports whether the kind is none of those of Kubernetes that could have a key named image.
func isCustom(kind schema.GroupKind) bool {
	return !slices.Contains([]string{"", "apps", "batch", "extensions"}, kind.Group) && !hasNoPods(kind)
}

func hasNoPods(kind schema.GroupKind) bool {
	if kind.Group == "" {
		return kind.Kind == "ConfigMap" || kind.Kind == "Secret"
	}
	return kind.Group == "apiextensions.k8s.io" || kind.Group == "storage.k8s.io"
}

// isInFreeMap reports whether the field's key is one that a user has chosen, such as a label's, or the name of a Ceph disk.
func isInFreeMap(f field) bool {
	if slices.Contains(f.keys, "metadata") {
		return true
	}
	if len(f.keys) < 2 {
		return false
	}
	parent := strings.ToLower(f.keys[len(f.keys)-2])
	endsIn := func(suffix string) bool { return strings.HasSuffix(parent, suffix) }
	return slices.ContainsFunc([]string{"labels", "annotations", "selector"}, endsIn) ||
		slices.Contains([]string{"env", "stringdata", "encrypteddata", "rbd", "volumeattributes"}, parent)
}

// mayHoldImage reports whether a field of a custom kind has a name such as workerImage or image.repository.
func mayHoldImage(kind schema.GroupKind, f field) bool {
	name := strings.ToLower(strings.Join(f.keys[max(len(f.keys)-2, 0):], "."))
	return isCustom(kind) && strings.Contains(name, "image") && !strings.Contains(name, "imagepull") && !isInFreeMap(f)
}

// eachField gives every text of the object the value that change returns. It writes only where that differs.
func eachField(object Object, change func(schema.GroupKind, field) string) {
	kind := object.GroupVersionKind().GroupKind()
	var walk func(keys []string, value any, set func(string))
	walk = func(keys []string, value any, set func(string)) {
		switch value := value.(type) {
		case string:
			changed := change(kind, field{keys, value})
			if changed != value {
				set(changed)
			}
		case []any:
			for i, item := range value {
				walk(keys, item, func(text string) { value[i] = text })
			}
		case map[string]any:
			for key, item := range value {
				walk(append(keys, key), item, func(text string) { value[key] = text })
			}
		}
	}
	walk(nil, object.Object, nil)
}
