package manifest

import (
	"maps"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
)

// Substitute gives each image its Replacement.
func Substitute(objects []Object, images map[string]string) {
	eachImage(objects, func(written string) string { return Replacement(images, written) })
}

// Replacement is what images has for the name of an image, whatever its tag. It also pins an image that a chart has
// put together from a replacement's repository and tag. Any other stays as it is written.
func Replacement(images map[string]string, written string) string {
	if isPinned(written) {
		return written
	}
	if replacement := image.Lookup(images, image.Repository(written)); replacement != "" {
		return replacement
	}
	for _, replacement := range slices.Sorted(maps.Values(images)) {
		tagged, _, _ := strings.Cut(replacement, "@")
		if image.Same(tagged, written) {
			return replacement
		}
	}
	return written
}

// isPinned reports whether the image has a digest, which it has been given on purpose.
func isPinned(written string) bool { return strings.Contains(written, "@") }

// References lists the objects' images as they are written, in alphabetical order.
func References(objects []Object) []string {
	var references []string
	eachImage(objects, func(written string) string {
		references = append(references, written)
		return written
	})
	slices.Sort(references)
	return slices.Compact(references)
}

// Images lists the names under which Substitute would look the objects' images up.
func Images(objects []Object) []string {
	var names []string
	for _, written := range References(objects) {
		if !isPinned(written) {
			names = append(names, image.Repository(written))
		}
	}
	return names
}

// eachImage visits the fields named image, in objects of any kind but those that hold only data.
func eachImage(objects []Object, replace func(written string) string) {
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				walk(item)
			}
		case map[string]any:
			if written, ok := value["image"].(string); ok {
				if replacement := replace(written); replacement != written {
					value["image"] = replacement
				}
			}
			for key, field := range value {
				if key != "metadata" {
					walk(field)
				}
			}
		}
	}
	for _, object := range objects {
		if kind := object.GetKind(); kind != "ConfigMap" && kind != "Secret" && kind != "CustomResourceDefinition" {
			walk(object.Object)
		}
	}
}
