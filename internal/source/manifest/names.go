package manifest

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/rand"
)

// IsUnnamed reports whether the object has only a generateName so far.
func IsUnnamed(object Object) bool { return object.GetName() == "" }

// NameOrPrefix is what a message calls an object that may be unnamed.
func NameOrPrefix(object Object) string { return cmp.Or(object.GetName(), object.GetGenerateName()) }

// GenerateNames names the unnamed objects as the server would. If the server did, an object whose reply was lost could not be found again.
func GenerateNames(objects []Object) {
	const longestPrefix, suffixLength = 58, 5
	for _, object := range objects {
		if IsUnnamed(object) {
			prefix := object.GetGenerateName()
			object.SetName(prefix[:min(len(prefix), longestPrefix)] + rand.String(suffixLength))
		}
	}
}
