// Package store reads and writes images in the three places where a build can leave one:
// a registry, the Docker engine and an archive.
package store

import (
	"regexp"
	"strings"

	"github.com/verify/verify/pkg/k8sjob"
)

// Name is what a built image is called.
type Name struct{ Repository, Tag string }

// Tagged is the reference by tag.
func (n Name) Tagged() string { return n.Repository + ":" + n.Tag }

// Pinned is a reference for an image that has no digest, with a tag that no other content can have.
func (n Name) Pinned(id string) string { return n.Repository + ":" + hexOf(id) }

var pinnedByTag = regexp.MustCompile(`^[^@]+:[0-9a-f]{64}$`)

// IsPinnedByTag reports whether a reference is one that Pinned could give.
func IsPinnedByTag(reference string) bool { return pinnedByTag.MatchString(reference) }

// Fresh is the name with a tag that no image has had, so that no other build's can be found under it.
func (n Name) Fresh() Name {
	const longestStem = 100 // a tag has at most 128 characters
	n.Tag = n.Tag[:min(len(n.Tag), longestStem)] + "-" + k8sjob.NewID()
	return n
}

func hexOf(id string) string { return strings.TrimPrefix(id, "sha256:") }
