package application

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/image"
)

// imageRef is an image's reference, taken apart.
type imageRef struct {
	// text is the reference as it was written, and repository is spelt in full.
	text, repository, tag, digest string
}

func parseImage(text string) imageRef {
	repository, tag, digest := image.Parts(text)
	return imageRef{text: text, repository: repository, tag: tag, digest: digest}
}

// parseImageID reads what a runtime gives as a container's imageID. It has no digest if the image came from no registry.
func parseImageID(id string) imageRef {
	return parseImage(strings.TrimPrefix(id, "docker-pullable://"))
}

var imageIDTag = regexp.MustCompile(`^[0-9a-f]{64}$`)

// isPinned reports whether the reference can mean only one image. A build that is not pushed is tagged with its id.
func (r imageRef) isPinned() bool { return r.digest != "" || imageIDTag.MatchString(r.tag) }

// isProvably reports whether the two references mean the same image, whatever a registry holds.
func (r imageRef) isProvably(other imageRef) bool {
	if r.digest != "" && other.digest != "" {
		return r.digest == other.digest
	}
	return r.tag == other.tag && imageIDTag.MatchString(r.tag)
}

// looksLike allows for what admission does to a reference: it may move it to a mirror, or add the tag's digest.
func (r imageRef) looksLike(other imageRef) bool {
	if r.digest != "" && other.digest != "" {
		return r.digest == other.digest
	}
	return path.Base(r.repository) == path.Base(other.repository) && r.tag == other.tag
}

// runImage is an image that the run built or was given.
type runImage struct {
	// name is the artifact's, spelt in full.
	name string
	imageRef
}

func runImagesOf(references map[string]string) []runImage {
	var all []runImage
	for _, name := range slices.Sorted(maps.Keys(references)) {
		all = append(all, runImage{image.Canonical(name), parseImage(references[name])})
	}
	return all
}

// hasRepository reports whether the images of a repository are versions of this one. That is not so of just any repository
// that it is taken from: with `--images shop=busybox:1.35`, another container's busybox:1.36 is no older shop.
func (r runImage) hasRepository(repository string) bool {
	// A default repository flattens acme/shop to acme_shop.
	isNamedAfterIt := strings.HasSuffix(r.repository, path.Base(r.name))
	return repository == r.name || repository == r.repository && isNamedAfterIt
}

// wantedFor finds the run's image that a container's is a version of.
func wantedFor(all []runImage, written imageRef) (wanted runImage, found bool) {
	for _, candidate := range all {
		if candidate.isProvably(written) || candidate.hasRepository(written.repository) && candidate.looksLike(written) {
			return candidate, true
		}
	}
	for _, candidate := range all {
		if candidate.hasRepository(written.repository) {
			return candidate, true
		}
	}
	return runImage{}, false
}

// likeness is what can be said of two images.
type likeness int

const (
	unknown likeness = iota
	same
	different
)

// compareFunc asks a registry whether two references lead to the same content.
type compareFunc func(a, b string) likeness

// runs says whether a container runs the wanted image or, if it has not started, is going to.
func runs(c container, wanted imageRef, compare compareFunc) likeness {
	written, running := parseImage(c.Image), parseImageID(c.status.ImageID)
	if wanted.isProvably(running) || wanted.isProvably(written) {
		return same
	}
	hasItsTag := wanted.looksLike(written)
	if c.started().IsZero() && hasItsTag {
		return same
	}
	// A tag may have moved, and a node may have kept what it meant before. One content can also have several digests.
	isInRegistry := wanted.digest != "" || !wanted.isPinned()
	if isInRegistry && running.digest != "" {
		if answer := compare(wanted.text, wanted.repository+"@"+running.digest); answer != unknown {
			return answer
		}
	}
	if hasItsTag && !wanted.isPinned() {
		return unknown
	}
	return different
}

// runsItsSpec reports whether the runtime's account of a container bears out the image in its spec.
func runsItsSpec(c container) bool {
	written := parseImage(c.Image)
	return written.isProvably(parseImageID(c.status.ImageID)) || written.digest == "" && written.looksLike(parseImage(c.status.Image))
}
