package build

import (
	"context"
	"fmt"
	"os"
	"slices"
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

// keyVersion is part of every key. It goes up when a key comes to hold more, so that no entry from before can be hit.
const keyVersion = "3"

// reading is a build's inputs at one moment.
type reading struct {
	sources string
	// times tells whether a file has been written since another reading.
	times string
	// complete is false if the build reads something that cannot be summed.
	complete bool
	bases    []builder.Base
	// err says why the inputs could not all be read.
	err error
}

func (c cachedBuild) run(ctx context.Context) (identity string, isReused bool, err error) {
	name, sink := c.job.Name.Tagged(), c.job.Sink
	// The inputs are read even with the cache disabled, so that onRead learns of them.
	before := c.read(ctx)
	cacheable := before.complete && !c.disabled
	if cacheable && before.err == nil {
		identity, err := c.reuse(ctx, before)
		if err == nil {
			sink.Progressf("%s is up to date", name)
			return identity, true, nil
		}
	}

	began := time.Now()
	sink.Progressf("building %s", name)
	identity, err = c.builder.Build(ctx)
	if err != nil {
		return "", false, err
	}
	sink.Progressf("built %s in %.1fs", name, time.Since(began).Seconds())
	if cacheable {
		if err := c.remember(ctx, before, identity); err != nil {
			sink.Warnf("the build cannot be cached: %v", err)
		}
	}
	return identity, false, nil
}

func readSources(ctx context.Context, job builder.Job, b builder.Builder, onRead func(watch.Input)) reading {
	h := inputs.NewHasher(onRead)
	h.Text(foreignPlatforms(ctx, job, b)...)
	h.Pairs(job.Required)
	if len(job.BuiltOn) > 0 {
		h.Pairs(job.BuiltOn)
	}
	complete, err := b.HashSources(ctx, h)
	return reading{sources: h.Sum(), times: h.Times(), complete: complete && err == nil, err: err}
}

// foreignPlatforms are the job's, unless the builder would choose the same by itself.
func foreignPlatforms(ctx context.Context, job builder.Job, b builder.Builder) []string {
	native, isNative := b.(builder.Native)
	if isNative && len(job.Platforms) == 1 && job.Platforms[0] == native.DefaultPlatform(ctx) {
		return nil
	}
	return job.Platforms
}

func (c cachedBuild) read(ctx context.Context) reading {
	now := readSources(ctx, c.job, c.builder, c.onRead)
	if now.complete && !c.disabled {
		now.bases, now.err = c.builder.Bases(ctx)
	}
	return now
}

// key stands for the image of those inputs.
func (c cachedBuild) key(read reading) string {
	parts := []string{keyVersion, read.sources, c.job.Name.Repository, fmt.Sprint(c.job.Push)}
	for _, base := range read.bases {
		parts = append(parts, base.Identity)
	}
	return inputs.SumOf(parts...)
}

// reuse leaves an earlier image as a build would have left it, or fails if there is none.
func (c cachedBuild) reuse(ctx context.Context, read reading) (identity string, err error) {
	identity, err = readEntry(c.key(read))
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

// remember stores nothing if an input changed during the build, since the image may have either version of it.
func (c cachedBuild) remember(ctx context.Context, before reading, identity string) error {
	after := c.read(ctx)
	if after.err != nil {
		return after.err
	}
	if before.err != nil || !after.complete || !isUnchanged(before, after) {
		return nil
	}
	return writeEntry(c.key(after), identity)
}

func isUnchanged(before, after reading) bool {
	return before.sources == after.sources && before.times == after.times && slices.EqualFunc(before.bases, after.bases, builder.Base.IsStill)
}
