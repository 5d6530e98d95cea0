// Package store reads and writes images in the three places where a build can leave one:
// a registry, the Docker engine and an archive.
package store

import "strings"

// Name is what a built image is called.
type Name struct{ Repository, Tag string }

// Tagged is the reference by tag.
func (n Name) Tagged() string { return n.Repository + ":" + n.Tag }

// Pinned is a reference for an image that has no digest, with a tag that no other content can have.
func (n Name) Pinned(id string) string { return n.Repository + ":" + hexOf(id) }

func hexOf(id string) string { return strings.TrimPrefix(id, "sha256:") }
