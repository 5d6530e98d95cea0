package build

import (
	"path"
	"regexp"
	"slices"

	"github.com/verify/verify/internal/source/image"
)

// baseNames is that of builder.Kind.
func (a Artifact) baseNames() (names []string, complete bool) {
	if list := a.kind().BaseNames; list != nil {
		return list(a.Artifact, a.dir())
	}
	return nil, false
}

// findBuiltOn fills BuiltOn in. A config may leave `requires` out, and rely on a base being built first under a tag that it knows.
// A wrong guess only costs time, whereas a base that is missed leaves older code in the image.
func findBuiltOn(artifacts []Artifact) {
	if len(artifacts) < 2 {
		return
	}
	for i, artifact := range artifacts {
		names, _ := artifact.baseNames()
		for j, other := range artifacts {
			isNamed := func(name string) bool { return other.isCalled(name) || j < i && other.mayBeCalled(name) }
			// An edge that would close a cycle is left out, and so is one to the artifact itself.
			if slices.ContainsFunc(names, isNamed) && !artifact.requires(other.Image) && !comesAfter(artifacts, other, artifact) {
				artifacts[i].BuiltOn = append(artifacts[i].BuiltOn, other.Image)
			}
		}
	}
}

// isCalled reports whether a reference has the artifact's name, and a tag that its build could move.
func (a Artifact) isCalled(reference string) bool {
	return !pinned.MatchString(reference) && image.Canonical(reference) == image.Canonical(a.ImageName())
}

var pinned = regexp.MustCompile(`@sha256:`)

// mayBeCalled goes by the last part of the name, since a default repository or a template may give the rest.
func (a Artifact) mayBeCalled(text string) bool {
	lastPart := regexp.QuoteMeta(path.Base(image.Repository(a.ImageName())))
	return !pinned.MatchString(text) && regexp.MustCompile(`(^|[/_=}])`+lastPart+`(:|$)`).MatchString(text)
}

func (a Artifact) requires(name string) bool { return slices.Contains(a.Bases(), name) }

// Bases names the artifacts that have to be built before this one, and whose new image means a new one of this.
func (a Artifact) Bases() []string {
	var names []string
	for _, required := range a.Requires {
		names = append(names, required.Image)
	}
	return append(names, a.BuiltOn...)
}

// comesAfter reports whether later is earlier, or is built on it, directly or not.
func comesAfter(artifacts []Artifact, later, earlier Artifact) bool {
	return slices.ContainsFunc(inOrder(artifacts, []Artifact{later}), func(each Artifact) bool { return each.Image == earlier.Image })
}

// InOrder keeps the order of the artifacts, except that each comes after its bases.
func InOrder(artifacts []Artifact) []Artifact { return inOrder(artifacts, artifacts) }

// inOrder lists the wanted ones and their bases.
func inOrder(all, wanted []Artifact) []Artifact {
	var ordered []Artifact
	seen := map[string]bool{}
	var visit func(Artifact)
	visit = func(artifact Artifact) {
		if seen[artifact.Image] {
			return
		}
		seen[artifact.Image] = true
		for _, other := range all {
			if artifact.requires(other.Image) {
				visit(other)
			}
		}
		ordered = append(ordered, artifact)
	}
	for _, artifact := range wanted {
		visit(artifact)
	}
	return ordered
}

// builtOnAmong picks the images of BuiltOn.
func (a Artifact) builtOnAmong(images map[string]string) map[string]string {
	picked := map[string]string{}
	for _, name := range a.BuiltOn {
		picked[name] = images[name]
	}
	return picked
}

// MayRelyOnOrder reports whether the artifact could read what another's build leaves, or leave something for one, unseen.
func (a Artifact) MayRelyOnOrder() bool {
	_, complete := a.baseNames()
	return !complete || len(a.Hooks.Before)+len(a.Hooks.After) > 0
}

// SharesOutputsWith reports whether both builds write the same files, so that they cannot run at once.
func (a Artifact) SharesOutputsWith(other Artifact) bool {
	return len(a.kind().Outputs) > 0 && a.kind().Key == other.kind().Key && a.dir() == other.dir()
}
