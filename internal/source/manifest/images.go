package manifest

import (
	"cmp"
	"strings"

	"github.com/verify/verify/internal/source/image"
)

// Substitute replaces each image that is named like a key of images, whatever its tag. It also
// pins one that a chart has put together from a replacement's repository and tag.
func Substitute(objects []Object, images map[string]string) {
	pinned := map[string]string{}
	for _, reference := range images {
		tagged, _, _ := strings.Cut(reference, "@")
		pinned[tagged] = reference
	}
	eachImage(objects, func(name, written string) string { return cmp.Or(images[name], pinned[written], written) })
}

// Images lists the names under which Substitute would look the objects' images up.
func Images(objects []Object) []string {
	var names []string
	eachImage(objects, func(name, written string) string {
		names = append(names, name)
		return written
	})
	return names
}

// eachImage visits the fields named image, in objects of any kind but those that hold only data.
// An image with a digest has been pinned on purpose.
func eachImage(objects []Object, replace func(name, written string) string) {
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				walk(item)
			}
		case map[string]any:
			if written, ok := value["image"].(string); ok && !strings.Contains(written, "@") {
				value["image"] = replace(image.Repository(written), written)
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
