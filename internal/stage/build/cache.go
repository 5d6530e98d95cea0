package build

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/moby/sys/atomicwriter"
)

// cacheFormat names the folder of entries, so that another format can live beside it.
const cacheFormat = "builds-v1"

// cacheEntry says which image a key's inputs gave.
type cacheEntry struct {
	// Identity is the digest of a pushed image, or else its id.
	Identity string `json:"identity"`
}

func cacheDir() (string, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "verify", cacheFormat)
	return dir, os.MkdirAll(dir, 0o750)
}

func (j *job) sourceDigest(ctx context.Context, b builder) (digest string, complete bool, err error) {
	h := newHasher()
	if j.Reads != nil {
		h.reads = j.Reads
	}
	h.text(j.platforms...)
	h.pairs(j.required)
	complete, err = b.sources(ctx, h)
	return h.sum(), complete, err
}

// entryPath is where the image of those sources is noted, on today's base images.
func (j *job) entryPath(ctx context.Context, b builder, sources string) (string, error) {
	bases, err := b.bases(ctx)
	if err != nil {
		return "", err
	}
	dir, err := cacheDir()
	h := newHasher()
	h.text(sources, bases, j.repository, fmt.Sprint(j.push))
	return filepath.Join(dir, h.sum()+".json"), err
}

// buildOrReuse skips the build if the same inputs have given an image that still exists.
// Whatever goes wrong with the cache only costs a build, which reports real faults better.
func (j *job) buildOrReuse(ctx context.Context) (identity string, err error) {
	b := j.builder()
	sources, cacheable, err := j.sourceDigest(ctx, b)
	if cacheable = cacheable && err == nil && !j.NoCache; cacheable {
		if identity, found := j.lookUp(ctx, b, sources); found {
			j.sink.Progressf("%s is up to date", j.tagged())
			return identity, nil
		}
	}
	began := time.Now()
	j.sink.Progressf("building %s", j.tagged())
	if identity, err = b.build(ctx); err != nil {
		return "", err
	}
	j.sink.Progressf("built %s in %.1fs", j.tagged(), time.Since(began).Seconds())
	if cacheable {
		j.remember(ctx, b, sources, identity)
	}
	return identity, nil
}

func (j *job) lookUp(ctx context.Context, b builder, sources string) (identity string, found bool) {
	path, err := j.entryPath(ctx, b, sources)
	if err != nil {
		return "", false
	}
	var entry cacheEntry
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &entry) != nil || entry.Identity == "" {
		return "", false
	}
	switch {
	case j.push:
		return entry.Identity, j.retag(ctx, entry.Identity) == nil
	case j.Ko != nil:
		_, err = os.Stat(j.archivePath(entry.Identity))
	default:
		err = j.tagInEngine(ctx, entry.Identity)
	}
	return entry.Identity, err == nil
}

func (j *job) remember(ctx context.Context, b builder, sources, identity string) {
	// A file saved during the build may or may not be in the image.
	if now, _, err := j.sourceDigest(ctx, b); err != nil || now != sources {
		return
	}
	path, err := j.entryPath(ctx, b, sources)
	if err == nil {
		data, _ := json.Marshal(cacheEntry{identity}) // a string always encodes
		err = atomicwriter.WriteFile(path, data, 0o600)
	}
	if err != nil {
		j.sink.Warnf("the build cannot be cached: %v", err)
	}
}
