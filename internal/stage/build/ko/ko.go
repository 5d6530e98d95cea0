// Package ko compiles a Go program and lays it on a base image as ko does, without Docker.
package ko

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/pkg/config"
)

// Scheme begins the name of an image that is also the import path of its program.
const Scheme = "ko://"

// Kind describes the builder.
var Kind = builder.Kind{
	Key:       "ko",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Ko != nil },
	Templates: templates,
	New:       newBuilder,
	BaseNames: func(artifact config.Artifact, _ string) ([]string, bool) {
		return []string{artifact.Ko.FromImage}, true
	},
}

type koBuilder struct {
	job builder.Job
	// settings have been expanded.
	settings  config.KoBuild
	platforms []string
	// bases holds each platform's base image, so that the cache's key and the build agree on it.
	bases map[string]v1.Image
	// mains holds each platform's main package, once that has been listed.
	mains map[string]goPackage
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	settings, err := expandSettings(*job.Artifact.Ko, job.Expander())
	if err != nil {
		return nil, err
	}
	return builderFor(job, settings), nil
}

func builderFor(job builder.Job, settings config.KoBuild) *koBuilder {
	platforms := job.Platforms
	if len(platforms) == 0 {
		platforms = []string{defaultPlatform}
	}
	return &koBuilder{
		job: job, settings: settings, platforms: platforms,
		bases: map[string]v1.Image{}, mains: map[string]goPackage{},
	}
}

func (k *koBuilder) Location() builder.Location {
	if k.job.Push {
		return builder.InRegistry
	}
	return builder.InArchive
}

func (k *koBuilder) Build(ctx context.Context) (string, error) { return k.buildEach(ctx, k.buildFor) }

// platformBuild makes one platform's image. scratch is a path that nothing has yet.
type platformBuild func(ctx context.Context, platform, scratch string) (v1.Image, error)

func (k *koBuilder) buildEach(ctx context.Context, build platformBuild) (string, error) {
	if err := k.job.AnnounceBases(k.settings.FromImage); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "verify-build-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	var variants []store.Variant
	for i, platform := range k.platforms {
		image, err := build(ctx, platform, filepath.Join(scratch, strconv.Itoa(i)))
		if err != nil {
			return "", err
		}
		variants = append(variants, store.Variant{Platform: platform, Image: image})
	}
	return k.job.Store(ctx, variants)
}

// buildFor compiles the program to the path binary. The image reads files beside that until it is stored.
func (k *koBuilder) buildFor(ctx context.Context, platform, binary string) (v1.Image, error) {
	compiler, err := k.compilerFor(platform)
	if err != nil {
		return nil, err
	}
	main, isListed := k.mains[platform]
	if !isListed {
		main, _, err = compiler.list(ctx)
		if err != nil {
			return nil, err
		}
	}
	if err := compiler.compile(ctx, main, binary); err != nil {
		return nil, err
	}
	return k.assemble(ctx, platform, main, binary)
}
