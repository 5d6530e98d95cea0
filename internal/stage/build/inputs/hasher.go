// Package inputs sums what an image is built from.
package inputs

import (
	"crypto/sha256"
	"encoding/hex"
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

// Hasher sums a build's inputs. It leaves out where the project lies and when its files were written.
type Hasher struct {
	state  hash.Hash
	onRead func(watch.Input)
}

// NewHasher starts a sum. onRead, unless nil, is told of each input before it is read.
func NewHasher(onRead func(watch.Input)) *Hasher {
	return &Hasher{state: sha256.New(), onRead: onRead}
}

// SumOf is the sum of some texts.
func SumOf(parts ...string) string {
	h := NewHasher(nil)
	h.Text(parts...)
	return h.Sum()
}

// Sum is that of what has been added so far, in hexadecimal.
func (h *Hasher) Sum() string { return hex.EncodeToString(h.state.Sum(nil)) }

// Watch announces an input without adding it to the sum.
func (h *Hasher) Watch(input watch.Input) {
	if h.onRead != nil {
		h.onRead(input)
	}
}

// Text adds texts.
func (h *Hasher) Text(parts ...string) { _, _ = fmt.Fprintf(h.state, "%q\n", parts) }

// Pairs adds a map.
func (h *Hasher) Pairs(values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		h.Text(key, values[key])
	}
}

// File watches a file, and adds its content and mode under that name.
func (h *Hasher) File(name, path string) error {
	if path != "" {
		h.Watch(watch.Path(path))
	}
	return h.Content(name, path)
}

// Content is File for one that is watched already. For a link it adds both the link and the file behind it.
func (h *Hasher) Content(name, path string) error {
	target, _ := os.Readlink(path) // empty for what is no link
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		h.Text(name, target, "absent")
		return nil
	}
	if err != nil {
		return err
	}
	h.Text(name, target, info.Mode().String())
	if !info.Mode().IsRegular() {
		return nil
	}

	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	h.Text(fmt.Sprint(info.Size()))
	_, err = io.Copy(h.state, file)
	return err
}

// Tree adds what lies at or under start, a path from root, less what the patterns of a .dockerignore leave out.
func (h *Hasher) Tree(root, start string, ignore []string) error {
	matcher, err := patternmatcher.New(ignore)
	if err != nil {
		return err
	}
	first := filepath.Join(root, start)
	h.Watch(watch.Path(first).Less(root, ignore...))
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
		return h.Content(filepath.ToSlash(name), path)
	})
}
