package build

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/patternmatcher"

	"github.com/verify/verify/internal/sys/watch"
)

// hasher sums a build's inputs. It leaves out where the project lies and when its files were written.
type hasher struct {
	hash.Hash
	reads func(watch.Input)
}

func newHasher() *hasher { return &hasher{sha256.New(), func(watch.Input) {}} }

func (h *hasher) sum() string { return fmt.Sprintf("%x", h.Sum(nil)) }

func (h *hasher) text(parts ...string) { _, _ = fmt.Fprintf(h, "%q\n", parts) }

func (h *hasher) pairs(values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		h.text(key, values[key])
	}
}

// file adds a file's content and mode under that name.
func (h *hasher) file(name, path string) error {
	if path != "" {
		h.reads(watch.Path(path))
	}
	return h.content(name, path)
}

// content is for a file that an input covers already. For a link it adds both the link and the file behind it.
func (h *hasher) content(name, path string) error {
	target, _ := os.Readlink(path) // empty for what is no link
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		h.text(name, target, "absent")
		return nil
	} else if err != nil {
		return err
	}
	if h.text(name, target, info.Mode().String()); !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	h.text(fmt.Sprint(info.Size()))
	_, err = io.Copy(h, file)
	return err
}

// tree adds what lies at or under start, a path from root, less what the patterns of a .dockerignore leave out.
func (h *hasher) tree(root, start string, ignore []string) error {
	matcher, err := patternmatcher.New(ignore)
	if err != nil {
		return err
	}
	first := filepath.Join(root, start)
	h.reads(watch.Path(first).Less(root, ignore...))
	// The walk follows no links, but a build does follow one that it is given.
	if info, err := os.Stat(first); err == nil && info.IsDir() {
		first += string(filepath.Separator)
	}
	return filepath.WalkDir(first, func(path string, entry fs.DirEntry, walkErr error) error {
		name, err := filepath.Rel(root, path)
		if err != nil {
			return err
		}
		ignored, err := matcher.MatchesOrParentMatches(name)
		switch {
		case err != nil:
			return err
		case ignored && entry != nil && entry.IsDir() && !matcher.Exclusions():
			return fs.SkipDir
		case ignored:
			return nil
		case walkErr != nil && !errors.Is(walkErr, fs.ErrNotExist):
			return walkErr
		}
		return h.content(filepath.ToSlash(name), path)
	})
}
