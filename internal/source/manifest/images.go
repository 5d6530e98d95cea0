package manifest

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/source/image"
)

// Substitute gives each image its Replacement.
func (s Selector) Substitute(objects []Object, images map[string]string) {
	s.eachImage(objects, func(written string) string { return Replacement(images, written) })
}

// Substitute goes by the default fields.
func Substitute(objects []Object, images map[string]string) { Selector{}.Substitute(objects, images) }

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
func (s Selector) References(objects []Object) []string {
	var references []string
	s.eachImage(objects, func(written string) string {
		references = append(references, written)
		return written
	})
	slices.Sort(references)
	return slices.Compact(references)
}

// References goes by the default fields.
func References(objects []Object) []string { return Selector{}.References(objects) }

// Images lists the names under which Substitute would look the objects' images up.
func (s Selector) Images(objects []Object) []string {
	var names []string
	for _, written := range s.References(objects) {
		if !isPinned(written) {
			names = append(names, image.Repository(written))
		}
	}
	return names
}

// Images goes by the default fields.
func Images(objects []Object) []string { return Selector{}.Images(objects) }

func (s Selector) eachImage(objects []Object, replace func(written string) string) {
	for _, object := range objects {
		eachField(object, func(kind schema.GroupKind, f field) string {
			if !s.holdsImage(kind, f) {
				return f.value
			}
			return replace(f.value)
		})
	}
}

// Keeps reports whether a rule has kept that very reference, somewhere in the object, from being replaced.
func (s Selector) Keeps(object Object, reference string) bool {
	isKept := false
	eachField(object, func(kind schema.GroupKind, f field) string {
		isKept = isKept || f.value == reference && s.denies(kind, f)
		return f.value
	})
	return isKept
}

// Mention is a field that seems to name an image.
type Mention struct {
	// Object reads like "Cluster db", and Name is the image's without a tag.
	Object, GroupKind, Path, Name string
}

// Unreplaced lists the fields that seem to name an image, and that Substitute passes over although no rule denies them.
func (s Selector) Unreplaced(objects []Object) []Mention {
	var mentions []Mention
	for _, object := range objects {
		name := object.GetKind() + " " + NameOrPrefix(object)
		eachField(object, func(kind schema.GroupKind, f field) string {
			isLeft := !s.allows(kind, f) && !s.denies(kind, f) && !isPinned(f.value)
			if isLeft && (holdsImageByDefault(kind, f) || mayHoldImage(kind, f)) {
				mentions = append(mentions, Mention{name, kind.String(), f.path(), image.Repository(f.value)})
			}
			return f.value
		})
	}
	slices.SortFunc(mentions, func(a, b Mention) int { return strings.Compare(a.Object+a.Path+a.Name, b.Object+b.Path+b.Name) })
	return slices.Compact(mentions)
}
