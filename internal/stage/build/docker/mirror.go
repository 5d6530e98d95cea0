package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

const (
	// restTime is a little less than the time after which the watcher takes a save to have ended.
	restTime = 20 * time.Millisecond
	// mostListings ends the wait for files that never rest.
	mostListings = 5
)

// mirror follows the context of a Dockerfile.
type mirror struct {
	sources *Sources
	layout  layout
	lister  inputs.Lister
	// recipe is the Dockerfile and the ignore file, and before is the context, as they were when the build began.
	recipe string
	before inputs.Listing
	// read has the items that a step of that build may have read.
	read map[string]inputs.Item
}

// Mirror implements builder.Mirrored.
func (d *dockerBuilder) Mirror() (builder.Mirror, error) {
	if d.settings.NoCache || d.settings.PullParent || len(d.settings.CLIFlags) > 0 {
		return nil, errors.New("it has noCache, pullParent or cliFlags")
	}
	m := &mirror{sources: d.Sources}
	var err error
	if m.recipe, err = m.readRecipe(); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(d.dockerfile)
	if err != nil {
		return nil, err
	}
	m.layout = layout{dir: d.job.Dir, rules: *cmp.Or(d.job.Artifact.SyncSettings(), &config.SyncRules{})}
	if m.layout.copies, err = findCopies(text, d.args, d.settings.Target); err != nil {
		return nil, err
	}
	m.before, err = m.list()
	return m, err
}

func (m *mirror) ignoreFile() string { return filepath.Join(m.sources.job.Dir, inputs.IgnoreFile) }

func (m *mirror) readRecipe() (string, error) {
	s := m.sources
	for _, other := range []string{s.dockerfile + inputs.IgnoreFile, s.dockerfile + ".containerignore", s.job.Dir + "/.containerignore"} {
		if exists(other) {
			return "", fmt.Errorf("it has %s, which only some builders follow", filepath.Base(other))
		}
	}
	h := inputs.NewHasher(nil)
	err := errors.Join(h.Content("Dockerfile", s.dockerfile), h.Content("an ignore file", m.ignoreFile()))
	return h.Sum(), err
}

func (m *mirror) list() (inputs.Listing, error) {
	sources := slices.Clone(m.layout.copies.read)
	for _, step := range m.layout.copies.plain {
		sources = append(sources, step.sources...)
	}
	var starts []string
	for _, source := range sources {
		if meetsLink(m.layout.dir, source) {
			return inputs.Listing{}, fmt.Errorf("its Dockerfile reaches %s through a link", source)
		}
		starts = append(starts, glob(m.layout.dir, source)...)
	}
	ignore, err := inputs.Ignored(m.ignoreFile())
	if err != nil {
		return inputs.Listing{}, err
	}
	return m.lister.List(inputs.Tree{Root: m.layout.dir, Ignore: ignore}, starts)
}

// listAtRest keeps from catching a file in the middle of a save. If that ends as the one before it did, the watcher would report nothing.
func (m *mirror) listAtRest() (inputs.Listing, error) {
	for count := 1; ; count++ {
		began := time.Now()
		listing, err := m.list()
		if err != nil || count == mostListings || listing.Latest.Before(began.Add(-restTime)) || listing.Latest.After(time.Now()) {
			return listing, err
		}
		time.Sleep(restTime)
	}
}

func (m *mirror) Built(startup helper.Startup) (*helper.Files, error) {
	if m.sources.mayTrigger {
		return nil, errors.New("its base image may have ONBUILD steps that read the sources")
	}
	recipe, recipeErr := m.readRecipe()
	after, err := m.list()
	if err = cmp.Or(recipeErr, err); err != nil {
		return nil, err
	}
	changed := cmp.Or(firstDifference(m.before.Items, after.Items), firstDifference(m.before.Changed, after.Changed))
	if changed != "" || recipe != m.recipe {
		return nil, fmt.Errorf("%s changed during its last build", cmp.Or(changed, "its Dockerfile"))
	}
	m.layout.startup, m.before = startup, inputs.Listing{}
	files, read, err := m.layout.of(after.Items)
	if err == nil && len(files.Entries) == 0 {
		return nil, errors.New("its Dockerfile copies no file after its last RUN")
	}
	m.read = read
	return files, err
}

func (m *mirror) Peek() (*helper.Files, error) {
	files, err := m.peek()
	if err != nil {
		return nil, &builder.NeedsBuildError{Reason: err.Error()}
	}
	return files, nil
}

func (m *mirror) peek() (*helper.Files, error) {
	recipe, err := m.readRecipe()
	if err != nil {
		return nil, err
	}
	if recipe != m.recipe {
		return nil, errors.New("its Dockerfile or .dockerignore has changed")
	}
	listing, err := m.listAtRest()
	if err != nil {
		return nil, err
	}
	files, read, err := m.layout.of(listing.Items)
	if err != nil {
		return nil, err
	}
	if changed := firstDifference(m.read, read); changed != "" {
		return nil, fmt.Errorf("%s has changed, and a step of the build can read it", changed)
	}
	return files, nil
}

func (m *mirror) Read(context.Context, func(watch.Input), result.Sink) (*helper.Files, error) {
	return m.Peek()
}

func (m *mirror) CheckBases(ctx context.Context) error {
	now, _, err := m.sources.findBases(ctx, m.sources.images)
	if err == nil && !slices.EqualFunc(m.sources.bases, now, builder.Base.IsStill) {
		return builder.ErrBaseChanged
	}
	return err
}

func (m *mirror) Close() {}

// firstDifference is empty if there is none.
func firstDifference[Value comparable](before, after map[string]Value) string {
	if maps.Equal(before, after) {
		return ""
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	return slices.Min(slices.DeleteFunc(names, func(name string) bool {
		was, existed := before[name]
		is, exists := after[name]
		return existed == exists && was == is
	}))
}
