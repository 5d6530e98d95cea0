package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
)

// Mirror follows the sources of an image that has been built.
type Mirror struct {
	builder.Mirror
	// Image has the files that the image has got from them.
	Image *helper.Files
}

// CheckMirror says why, whatever the change, only a build gives the artifact's files. It goes by the config alone.
func (a Artifact) CheckMirror() error {
	shared := a.Module.Build.Hooks
	if len(slices.Concat(shared.Before, shared.After, a.Hooks.Before, a.Hooks.After)) > 0 {
		return errors.New("it has hooks around its build")
	}
	if rules := a.SyncSettings(); rules != nil && rules.Hooks != nil {
		return errors.New("it has hooks around its sync")
	}
	for _, setting := range a.kind().Templates(a.Artifact) {
		parsed, err := template.Parse(setting.Text)
		if err == nil && (parsed.Uses().Commands || parsed.Uses().Reads("IMAGE") || parsed.Uses().Reads("IMAGE_TAG")) {
			return fmt.Errorf("its %s may have another value in each build", setting.Key)
		}
	}
	return nil
}

func beginMirror(imageBuilder builder.Builder) (*Mirror, error) {
	mirrored, isMirrored := imageBuilder.(builder.Mirrored)
	if !isMirrored {
		return nil, errors.New("only its builder knows where its files go")
	}
	mirror, err := mirrored.Mirror()
	if err != nil {
		return nil, err
	}
	return &Mirror{Mirror: mirror}, nil
}

// describe cannot fail the build: without what it finds, later changes are only slower.
func (b *Built) describe(ctx context.Context, job builder.Job, location builder.Location, identity string) {
	var err error
	b.Startup, err = readStartup(ctx, job, location, identity)
	if err != nil {
		err = fmt.Errorf("its image's config cannot be read: %w", err)
	} else if b.Mirror != nil {
		b.Mirror.Image, err = b.Mirror.Built(*b.Startup)
	}
	if err != nil {
		b.Mirror, b.MirrorErr = nil, cmp.Or(b.MirrorErr, err)
	}
}

func readStartup(ctx context.Context, job builder.Job, location builder.Location, identity string) (*helper.Startup, error) {
	text, err := readConfig(ctx, job, location, identity)
	if err != nil {
		return nil, err
	}
	var described struct{ Config helper.Startup }
	if err := json.Unmarshal(text, &described); err != nil {
		return nil, err
	}
	return &described.Config, nil
}

// readConfig gives JSON whose key config is an image's. An engine and a registry both have that.
func readConfig(ctx context.Context, job builder.Job, location builder.Location, identity string) ([]byte, error) {
	if location == builder.InEngine {
		text, err := store.InspectInEngine(ctx, identity, "{{json .}}")
		return []byte(text), err
	}
	if location == builder.InArchive {
		image, err := tarball.ImageFromPath(job.Archives.Path(identity), nil)
		if err != nil {
			return nil, err
		}
		return image.RawConfigFile()
	}
	platform := "linux/" + runtime.GOARCH
	if len(job.Platforms) > 0 {
		platform = job.Platforms[0]
	}
	image, err := job.Registry.Fetch(ctx, job.Name.Repository+"@"+identity, platform)
	if err != nil {
		return nil, err
	}
	return image.RawConfigFile()
}
