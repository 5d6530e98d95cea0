package image

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/distribution/reference"
)

// Canonical is a reference's repository as a runtime spells it, without tag or digest: shop:1 gives docker.io/library/shop.
// Text that is no valid reference, such as a ko:// name, comes back unchanged.
func Canonical(text string) string {
	named, err := reference.ParseNormalizedNamed(text)
	if err != nil {
		return text
	}
	return named.Name()
}

// Same reports whether two references are equal but for the spelling of their repository.
func Same(a, b string) bool {
	return Canonical(a) == Canonical(b) && versionOf(a) == versionOf(b)
}

func versionOf(text string) string { return strings.TrimPrefix(text, Repository(text)) }

// Match finds the one of names that is the Same as name. One that is also spelt like it comes first.
func Match(names []string, name string) (match string, found bool) {
	if slices.Contains(names, name) {
		return name, true
	}
	for _, candidate := range names {
		if Same(candidate, name) {
			return candidate, true
		}
	}
	return "", false
}

// Lookup is what images has under that name, in any spelling. It is empty if there is nothing.
func Lookup(images map[string]string, name string) string {
	match, found := Match(slices.Sorted(maps.Keys(images)), name)
	if !found {
		return ""
	}
	return images[match]
}

// isName reports whether text can stand for an image in a manifest. Beside real names, those are
// ko:// import paths and placeholders such as APP_IMAGE. None of them holds a space.
func isName(text string) bool {
	isUnseen := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	return strings.TrimPrefix(text, "ko://") != "" && !strings.ContainsFunc(text, isUnseen)
}

// NamesRegistry reports whether a repository is valid and begins with a registry's host. One that does not is on Docker Hub.
func NamesRegistry(repository string) bool {
	_, _, err := Split(repository)
	host, _, hasPath := strings.Cut(repository, "/")
	return err == nil && hasPath && (strings.ContainsAny(host, ".:") || host == "localhost")
}

// Parts takes a reference apart, and spells its repository in full. One with neither a tag nor a digest has the tag latest.
func Parts(text string) (repository, tag, digest string) {
	named, digest, _ := strings.Cut(text, "@")
	_, tag, hasTag := strings.Cut(path.Base(named), ":")
	if !hasTag && digest == "" {
		tag = "latest"
	}
	return Canonical(named), tag, digest
}
