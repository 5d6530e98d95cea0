package kaniko

import (
	"context"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
)

// timeless takes all times out of an image, as kaniko's --reproducible does.
type timeless struct {
	// Builder leaves the image with its times in the Docker engine.
	builder.Builder
	job builder.Job
}

func (t timeless) Location() builder.Location {
	if t.job.Push {
		return builder.InRegistry
	}
	return builder.InArchive
}

func (t timeless) HashSources(ctx context.Context, h *inputs.Hasher) (bool, error) {
	h.Text("reproducible")
	return t.Builder.HashSources(ctx, h)
}

func (t timeless) Build(ctx context.Context) (string, error) {
	id, err := t.Builder.Build(ctx)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "verify-build-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	archive := filepath.Join(scratch, "image.tar")
	if err := store.SaveFromEngine(ctx, id, t.job.Name, archive); err != nil {
		return "", err
	}
	timed, err := tarball.ImageFromPath(archive, nil)
	if err != nil {
		return "", err
	}
	image, err := mutate.Canonical(timed)
	if err != nil {
		return "", err
	}
	if t.job.Push {
		return t.job.Registry.Push(ctx, []store.Variant{{Image: image}}, t.job.Name)
	}
	return t.job.Archives.Save(image, t.job.Name)
}
