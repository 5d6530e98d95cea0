// Package bazel builds an image with a Bazel target whose output is an archive of it.
package bazel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
	"github.com/verify/verify/pkg/config"
)

// Kind describes the builder.
var Kind = builder.Kind{
	Key:       "bazel",
	IsChosen:  func(artifact config.Artifact) bool { return artifact.Bazel != nil },
	Check:     check,
	Templates: func(config.Artifact) []builder.Template { return nil },
	New:       newBuilder,
	FindTool:  builder.OnPath("bazel"),
	Outputs:   outputs,
}

type bazelBuilder struct {
	job      builder.Job
	settings config.BazelBuild
	runner   tool.Runner
}

func check(artifact config.Artifact) error {
	settings := artifact.BazelSettings()
	if settings.Target == "" {
		return errors.New("a bazel build needs a target, such as //:image.tar")
	}
	for _, mapping := range settings.Platforms {
		if _, err := v1.ParsePlatform(mapping.Platform); err != nil || mapping.Platform == "" || mapping.Target == "" {
			return errors.New("each of the platforms needs a platform, such as linux/arm64, and a target")
		}
	}
	return nil
}

func newBuilder(job builder.Job) (builder.Builder, error) {
	return &bazelBuilder{job: job, settings: *job.Artifact.BazelSettings(), runner: tool.Runner{Dir: job.Dir, Sink: job.Sink}}, nil
}

func (b *bazelBuilder) Location() builder.Location {
	if b.job.Push {
		return builder.InRegistry
	}
	return builder.InArchive
}

func (b *bazelBuilder) Bases(context.Context) ([]builder.Base, error) { return nil, nil }

// Build goes by the archive's content. The tag in it is the same for every build, and so is not used.
func (b *bazelBuilder) Build(ctx context.Context) (string, error) {
	scratch, err := os.MkdirTemp("", "verify-build-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	if len(b.settings.Platforms) == 0 {
		b.job = b.job.ForOnePlatform("without bazel.platforms, Bazel builds for one platform")
	}
	platforms := b.job.Platforms
	if len(platforms) == 0 {
		platforms = []string{""}
	}
	var variants []store.Variant
	for i, platform := range platforms {
		image, err := b.buildFor(ctx, platform, filepath.Join(scratch, strconv.Itoa(i)))
		if err != nil {
			return "", err
		}
		variants = append(variants, store.Variant{Platform: platform, Image: image})
	}
	return b.job.Store(ctx, variants)
}

// buildFor copies the archive to the path kept, since the image is read later, and Bazel's next build may write over its own.
func (b *bazelBuilder) buildFor(ctx context.Context, platform, kept string) (v1.Image, error) {
	args := b.argsFor(platform)
	if err := b.runner.Run(ctx, slices.Concat([]string{"bazel", "build", "--color=no"}, args, []string{b.settings.Target})...); err != nil {
		return nil, err
	}
	archive, err := b.findOutput(ctx, args)
	if err != nil {
		return nil, err
	}
	if err := copyFile(archive, kept); err != nil {
		return nil, fmt.Errorf("cannot read the output of %s: %w", b.settings.Target, err)
	}
	image, err := tarball.ImageFromPath(kept, nil)
	if err != nil {
		return nil, fmt.Errorf("the output of %s, %s, is not one image as `docker save` writes it: %w", b.settings.Target, archive, err)
	}
	return image, b.checkPlatform(image, platform)
}

func (b *bazelBuilder) argsFor(platform string) []string {
	for _, mapping := range b.settings.Platforms {
		if isSamePlatform(mapping.Platform, platform) {
			return append(slices.Clip(b.settings.Args), "--platforms="+mapping.Target)
		}
	}
	return b.settings.Args
}

// isSamePlatform lets linux/arm64 stand for linux/arm64/v8.
func isSamePlatform(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"/") || strings.HasPrefix(b, a+"/")
}

// checkPlatform is needed because Bazel builds for its own default where no mapping names the platform.
func (b *bazelBuilder) checkPlatform(image v1.Image, wanted string) error {
	file, err := image.ConfigFile()
	if err != nil {
		return err
	}
	if made := file.OS + "/" + file.Architecture; wanted != "" && !isSamePlatform(made, wanted) {
		return fmt.Errorf("%s gave an image for %s, not for %s; map that platform under bazel.platforms", b.settings.Target, made, wanted)
	}
	return nil
}

// findOutput asks with the build's own arguments. With others, the answer could be the folder of an older build.
func (b *bazelBuilder) findOutput(ctx context.Context, args []string) (string, error) {
	query := []string{"bazel", "cquery", b.settings.Target, "--output", "starlark", "--starlark:expr", "target.files.to_list()[0].path"}
	out, err := b.runner.Output(ctx, append(query, args...)...)
	if err != nil {
		return "", err
	}
	paths := slices.Compact(strings.Split(out, "\n"))
	if out == "" || len(paths) > 1 {
		return "", fmt.Errorf("%s must have one output, but `bazel cquery` names %q", b.settings.Target, out)
	}
	root, err := b.runner.Output(ctx, "bazel", "info", "execution_root")
	return filepath.Join(root, paths[0]), err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
