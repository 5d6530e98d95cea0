package builder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
)

// Sibling is another artifact of the config, which a build may name as a base.
type Sibling struct {
	// Image is its name in the config.
	Image string
	// Repositories are those that it goes by: as it is written, and in the default repository.
	Repositories []string
	// Tag is the one that this run gave it. It is empty unless this run has built it.
	Tag string
	// Reference is of the image that this run has built or been given. It is empty if there is none yet.
	Reference string
	// IsBase says that the job is sure to come after it, and to be done again when it changes.
	IsBase bool
	// IsBuiltOnJob says that it comes after the job, which can therefore only mean an earlier release of it.
	IsBuiltOnJob bool
}

// SiblingCalled finds the artifact that a name stands for. A digest, or a tag that is not this run's, is of some other image.
func (j Job) SiblingCalled(name string) (sibling Sibling, found bool) {
	repository, version, err := image.Split(name)
	if err != nil || strings.Contains(version, "@") {
		return Sibling{}, false
	}
	tag := cmp.Or(strings.TrimPrefix(version, ":"), "latest")
	isRepository := func(other string) bool { return image.Canonical(other) == image.Canonical(repository) }
	for _, sibling := range j.Siblings {
		if image.Same(name, sibling.Reference) {
			return Sibling{}, false // it is already the image to use
		}
		tagged, _, _ := strings.Cut(sibling.Reference, "@")
		// A template can only give the job's own tag, which differs from the sibling's if just one of them has uncommitted changes.
		isThisRuns := slices.Contains([]string{"latest", sibling.Tag, j.Name.Tag}, tag)
		if image.Same(name, tagged) || isThisRuns && slices.ContainsFunc(sibling.Repositories, isRepository) {
			return sibling, true
		}
	}
	return Sibling{}, false
}

// Pinned is this run's image of the artifact that a base's name stands for, which may be an alias. It is empty if there is none.
func (j Job) Pinned(name string) string {
	sibling, _ := j.SiblingCalled(name)
	if sibling.IsBuiltOnJob {
		return j.Required[name]
	}
	return cmp.Or(j.Required[name], sibling.Reference)
}

// IsOutOfOrder reports whether a name stands for an artifact that is not sure to be built before the job.
func (j Job) IsOutOfOrder(name string) bool {
	sibling, found := j.SiblingCalled(name)
	return found && !sibling.IsBase && !sibling.IsBuiltOnJob
}

// AnnounceBases says which of the names stand for artifacts. It fails if one of those has no image yet, since an older one would be used.
func (j Job) AnnounceBases(names ...string) error {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		sibling, found := j.SiblingCalled(name)
		switch {
		case !found, j.Required[name] != "":
		case sibling.IsBuiltOnJob:
			j.Sink.Warnf("%s is not this run's image of %s, since that is built on %s", name, sibling.Image, j.Artifact.Image)
		case sibling.Reference == "":
			const message = "%s names the artifact %s, which has not been built first; add `requires: [{image: %s}]` to %s"
			return fmt.Errorf(message, name, sibling.Image, sibling.Image, j.Artifact.Image)
		case !sibling.IsBase:
			const message = "%s stands for %s; add `requires: [{image: %s}]` to %s, or dev will not rebuild it when that changes"
			j.Sink.Warnf(message, name, sibling.Reference, sibling.Image, j.Artifact.Image)
		default:
			j.Sink.Progressf("%s stands for %s", name, sibling.Reference)
		}
	}
	return nil
}
