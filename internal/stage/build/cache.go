package build

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/watch"
)

// cachedBuild skips a build if the same inputs have given an image that still exists.
// Whatever goes wrong with the cache only costs a build, which reports real faults better.
type cachedBuild struct {
	job      builder.Job
	builder  builder.Builder
	disabled bool
	onRead   func(watch.Input)
}

func (c cachedBuild) run(ctx context.Context) (identity string, err error) {
	name, sink := c.job.Name.Tagged(), c.job.Sink
	// The sources are read even with the cache disabled, so that onRead learns of them.
	sources, complete, err := sumSources(ctx, c.job, c.builder, c.onRead)
	cacheable := err == nil && complete && !c.disabled
	if cacheable {
		identity, err := c.reuse(ctx, sources)
		if err == nil {
			sink.Progressf("%s is up to date", name)
			return identity, nil
		}
	}

	began := time.Now()
	sink.Progressf("building %s", name)
	identity, err = c.builder.Build(ctx)
	if err != nil {
		return "", err
	}
	sink.Progressf("built %s in %.1fs", name, time.Since(began).Seconds())
	if cacheable {
		if err := c.remember(ctx, sources, identity); err != nil {
			sink.Warnf("the build cannot be cached: %v", err)
		}
	}
	return identity, nil
}

func sumSources(ctx context.Context, job builder.Job, b builder.Builder, onRead func(watch.Input)) (sum string, complete bool, err error) {
	h := inputs.NewHasher(onRead)
	h.Text(job.Platforms...)
	h.Pairs(job.Required)
	complete, err = b.HashSources(ctx, h)
	return h.Sum(), complete, err
}

// key stands for the image of those sources on today's base images.
func (c cachedBuild) key(ctx context.Context, sources string) (string, error) {
	bases, err := c.builder.Bases(ctx)
	if err != nil {
		return "", err
	}
	return inputs.SumOf(sources, bases, c.job.Name.Repository, fmt.Sprint(c.job.Push)), nil
}

// reuse leaves an earlier image as a build would have left it, or fails if there is none.
func (c cachedBuild) reuse(ctx context.Context, sources string) (identity string, err error) {
	key, err := c.key(ctx, sources)
	if err != nil {
		return "", err
	}
	identity, err = readEntry(key)
	if err != nil {
		return "", err
	}
	switch c.builder.Location() {
	case builder.InRegistry:
		err = c.job.Registry.Tag(ctx, identity, c.job.Name)
	case builder.InEngine:
		err = store.TagInEngine(ctx, identity, c.job.Name)
	case builder.InArchive:
		_, err = os.Stat(c.job.Archives.Path(identity))
	}
	return identity, err
}

func (c cachedBuild) remember(ctx context.Context, sources, identity string) error {
	// A file saved during the build may or may not be in the image.
	now, _, err := sumSources(ctx, c.job, c.builder, c.onRead)
	if unchanged := err == nil && now == sources; !unchanged {
		return nil
	}
	key, err := c.key(ctx, sources)
	if err != nil {
		return err
	}
	return writeEntry(key, identity)
}
