package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const pushAttempts = 4

// Variant is an image for one platform.
type Variant struct {
	Platform string
	Image    v1.Image
}

// Push pushes one image as it is, and several as an index.
func (r Registry) Push(ctx context.Context, variants []Variant, as Name) (digest string, err error) {
	whole, err := combine(variants)
	if err != nil {
		return "", err
	}
	tag, err := r.parse(as.Tagged())
	if err != nil {
		return "", err
	}
	push := func() error { return remote.Push(tag, whole, access(ctx)...) }
	if err := r.retry(ctx, as, push); err != nil {
		return "", err
	}
	hash, err := whole.Digest()
	return hash.String(), err
}

// PushFromEngine pushes the Docker engine's image with that id.
func (r Registry) PushFromEngine(ctx context.Context, id string, as Name) (digest string, err error) {
	err = r.retry(ctx, as, func() (err error) {
		digest, err = r.pushFromEngine(ctx, id, as)
		return err
	})
	return digest, err
}

// manifest is an image or an index.
type manifest interface {
	remote.Taggable
	Digest() (v1.Hash, error)
}

func combine(variants []Variant) (manifest, error) {
	if len(variants) == 1 {
		return variants[0].Image, nil
	}
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, variant := range variants {
		platform, err := v1.ParsePlatform(variant.Platform)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: variant.Image, Descriptor: v1.Descriptor{Platform: platform}})
	}
	return index, nil
}

func (r Registry) retry(ctx context.Context, as Name, push func() error) error {
	for attempt := 1; ; attempt++ {
		err := push()
		if err == nil {
			return nil
		}
		if attempt == pushAttempts || isHopeless(err) {
			return cannotPush(as, err)
		}
		r.Sink.Warnf("the push failed, and will be tried again: %v", err)
		select {
		case <-time.After(time.Duration(attempt) * time.Second):
		case <-ctx.Done():
			return err
		}
	}
}

// isHopeless goes by the rules for a pull, which meets the same answers.
func isHopeless(err error) bool {
	return !errors.Is(err, errTagMoved) && diag.Pull("", "", err.Error()).State == result.Hopeless
}

func cannotPush(as Name, err error) error {
	if !image.NamesRegistry(as.Repository) {
		const hint = "set one with --default-repo, or pass --push=false"
		return fmt.Errorf("cannot push %s, which names no registry (%s): %w", as.Tagged(), hint, err)
	}
	return fmt.Errorf("cannot push %s: %w", as.Tagged(), err)
}
