package build

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const pushAttempts = 4

func (j *job) parse(reference string) (name.Reference, error) {
	parsed, err := name.ParseReference(reference)
	if err == nil && slices.Contains(slices.Concat(j.Insecure, j.Registry.Insecure, j.Module.Build.InsecureRegistries), parsed.Context().RegistryStr()) {
		return name.ParseReference(reference, name.Insecure)
	}
	return parsed, err
}

// access uses Docker's credentials.
func access(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

func (j *job) describe(ctx context.Context, reference string, more ...remote.Option) (*remote.Descriptor, error) {
	parsed, err := j.parse(reference)
	if err != nil {
		return nil, err
	}
	return remote.Get(parsed, append(access(ctx), more...)...)
}

// fetch reads only the manifest. Layers are read if and when they are needed.
func (j *job) fetch(ctx context.Context, reference, platform string) (v1.Image, error) {
	wanted, err := v1.ParsePlatform(platform)
	if err != nil {
		return nil, err
	}
	descriptor, err := j.describe(ctx, reference, remote.WithPlatform(*wanted))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", reference, err)
	}
	return descriptor.Image()
}

// retag fails if the registry no longer has the image.
func (j *job) retag(ctx context.Context, digest string) error {
	descriptor, err := j.describe(ctx, j.repository+"@"+digest)
	if err != nil {
		return err
	}
	if current, err := j.describe(ctx, j.tagged()); err == nil && current.Digest == descriptor.Digest {
		return nil
	}
	tag, err := j.parse(j.tagged())
	if err != nil {
		return err
	}
	return remote.Put(tag, descriptor, access(ctx)...)
}

type variant struct {
	platform string
	image    v1.Image
}

// pushVariants pushes one image as it is, and several as an index.
func (j *job) pushVariants(ctx context.Context, variants []variant) (string, error) {
	var whole interface {
		remote.Taggable
		Digest() (v1.Hash, error)
	} = variants[0].image
	if len(variants) > 1 {
		index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
		for _, v := range variants {
			platform, err := v1.ParsePlatform(v.platform)
			if err != nil {
				return "", err
			}
			index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: v.image, Descriptor: v1.Descriptor{Platform: platform}})
		}
		whole = index
	}
	tag, err := j.parse(j.tagged())
	if err != nil {
		return "", err
	}
	if err := j.retryPush(ctx, func() error { return remote.Push(tag, whole, access(ctx)...) }); err != nil {
		return "", err
	}
	digest, err := whole.Digest()
	return digest.String(), err
}

// retryPush gives up at once on what would be hopeless for a pull too.
func (j *job) retryPush(ctx context.Context, push func() error) error {
	for attempt := 1; ; attempt++ {
		err := push()
		if err == nil {
			return nil
		}
		if attempt == pushAttempts || !errors.Is(err, errTagMoved) && diag.Pull("", "", err.Error()).State == result.Hopeless {
			if !strings.ContainsAny(strings.SplitN(j.repository, "/", 2)[0], ".:") {
				return fmt.Errorf("cannot push %s, which names no registry (set one with --default-repo, or pass --push=false): %w", j.tagged(), err)
			}
			return fmt.Errorf("cannot push %s: %w", j.tagged(), err)
		}
		if j.sink.Warnf("the push failed, and will be tried again: %v", err); !kube.Sleep(ctx, time.Duration(attempt)*time.Second) {
			return err
		}
	}
}
