package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/verify/verify/pkg/result"
)

// Registry reaches registries with Docker's credentials.
type Registry struct {
	// Insecure lists those without TLS.
	Insecure []string
	// Sink is told of pushes that are tried again.
	Sink result.Sink
}

func (r Registry) parse(reference string) (name.Reference, error) {
	parsed, err := name.ParseReference(reference)
	if err == nil && slices.Contains(r.Insecure, parsed.Context().RegistryStr()) {
		return name.ParseReference(reference, name.Insecure)
	}
	return parsed, err
}

func access(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(keychain())}
}

func (r Registry) describe(ctx context.Context, reference string, more ...remote.Option) (*remote.Descriptor, error) {
	parsed, err := r.parse(reference)
	if err != nil {
		return nil, err
	}
	return remote.Get(parsed, append(access(ctx), more...)...)
}

// Digest is what a reference stands for now.
func (r Registry) Digest(ctx context.Context, reference string) (string, error) {
	descriptor, err := r.describe(ctx, reference)
	if err != nil {
		return "", err
	}
	return descriptor.Digest.String(), nil
}

// Peek is Digest by a request that does not count towards a registry's limit on pulls.
func (r Registry) Peek(ctx context.Context, reference string) (string, error) {
	parsed, err := r.parse(reference)
	if err != nil {
		return "", err
	}
	descriptor, err := remote.Head(parsed, access(ctx)...)
	if err != nil {
		return "", err
	}
	return descriptor.Digest.String(), nil
}

// Fetch reads only the manifest. Layers are read if and when they are needed.
func (r Registry) Fetch(ctx context.Context, reference, platform string) (v1.Image, error) {
	wanted, err := v1.ParsePlatform(platform)
	if err != nil {
		return nil, err
	}
	descriptor, err := r.describe(ctx, reference, remote.WithPlatform(*wanted))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", reference, err)
	}
	return descriptor.Image()
}

// Tag points a tag at an image of the same repository. It fails if the registry no longer has the image.
func (r Registry) Tag(ctx context.Context, digest string, as Name) error {
	descriptor, err := r.describe(ctx, as.Repository+"@"+digest)
	if err != nil {
		return err
	}
	if current, err := r.Digest(ctx, as.Tagged()); err == nil && current == descriptor.Digest.String() {
		return nil
	}
	tag, err := r.parse(as.Tagged())
	if err != nil {
		return err
	}
	return remote.Put(tag, descriptor, access(ctx)...)
}
