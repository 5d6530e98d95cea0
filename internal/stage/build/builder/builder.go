// Package builder is the contract between package build and the packages that make images.
//
// A new builder is a package that exports a Kind, a struct in config.Artifact, and a line in the table of package build.
// Tags, hooks, the cache, and loading the image into a cluster then come with it.
package builder

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/pkg/config"
)

// Builder makes the image of one Job. Its templates have been expanded.
type Builder interface {
	// Location says where Build leaves the image. It is InRegistry if, and only if, the job pushes.
	Location() Location
	// HashSources adds all that the image is made from, except its base images.
	// complete is false if that cannot be known, and the build is then never skipped.
	HashSources(ctx context.Context, h *inputs.Hasher) (complete bool, err error)
	// Bases lists the images that it would build on, as they were at the last HashSources. It fails if one of them is not known.
	Bases(ctx context.Context) ([]Base, error)
	// Build makes the image. Its identity is its digest if it is in a registry, and otherwise its id.
	Build(ctx context.Context) (identity string, err error)
}

// Base is an image that a build reads.
type Base struct {
	// Identity changes when the image does.
	Identity string
	// PulledAs has the identities that it had in its registry, if it lies in the Docker engine.
	PulledAs []string
}

// IsStill allows for a base that a build has pulled meanwhile.
func (b Base) IsStill(later Base) bool {
	return b.Identity == later.Identity || slices.Contains(later.PulledAs, b.Identity)
}

// Location is where an image lies once it is built.
type Location int

const (
	// InRegistry is under the job's tag in its repository.
	InRegistry Location = iota
	// InEngine is in the Docker engine, under the job's tag and the pinned one.
	InEngine
	// InArchive is in a file of the job's Archives.
	InArchive
)

// Kind describes a builder.
type Kind struct {
	// Key is that of its settings in an artifact.
	Key string
	// IsChosen reports whether the artifact has that key.
	IsChosen func(config.Artifact) bool
	// Check, unless nil, finds mistakes in the settings.
	Check func(config.Artifact) error
	// Templates lists all that New expands or looks up.
	Templates func(config.Artifact) []Template
	// New expands the templates, and does nothing else.
	New func(Job) (Builder, error)

	// BaseNames, unless nil, lists the images that the artifact builds on, as they are written, with templates unexpanded.
	// complete is false if there may be others. dir is the artifact's context.
	BaseNames func(artifact config.Artifact, dir string) (names []string, complete bool)
	// FindTool, unless nil, fails if this machine lacks the program that would build the artifact.
	FindTool func(artifact config.Artifact, dir string) error
	// Outputs are what that program writes into the context, as patterns of a .dockerignore.
	Outputs []string
}

// Template is a setting that may read variables.
type Template struct {
	// Key leads to it from the builder's key, as "ldflags.0" does.
	Key  string
	Text string
	// Variable is for a setting that has no text, and takes that variable's value instead.
	Variable string
}
