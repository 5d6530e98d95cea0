// Package inputs sums what an image is built from.
package inputs

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/verify/verify/internal/cluster/helper/filesum"
	"github.com/verify/verify/internal/sys/watch"
)

const usualFolderMode = fs.ModeDir | 0o755

// Hasher sums a build's inputs. Its Sum leaves out where the project lies and when its files were written.
type Hasher struct {
	state  hash.Hash
	onRead func(watch.Input)
	// times sums when the files were written.
	times hash.Hash
	// unnoticed holds what BuildKit would not see a change in: the name and content of each file whose time is not that of
	// its last change, and the name and mode of each folder that does not have the usual one.
	unnoticed []string
}

// NewHasher starts a sum. onRead, unless nil, is told of each input before it is read.
func NewHasher(onRead func(watch.Input)) *Hasher {
	return &Hasher{state: sha256.New(), times: sha256.New(), onRead: onRead}
}

// SumOf is the sum of some texts.
func SumOf(parts ...string) string {
	h := NewHasher(nil)
	h.Text(parts...)
	return h.Sum()
}

// Sum is that of what has been added so far, in hexadecimal.
func (h *Hasher) Sum() string { return hex.EncodeToString(h.state.Sum(nil)) }

// Times changes when one of the files is written, even if it ends up as it was.
func (h *Hasher) Times() string { return hex.EncodeToString(h.times.Sum(nil)) }

// Unnoticed sums the files whose size and time say nothing about their content, as after `cp -p`, and the folders' modes.
// It is empty if there are no such files, and all folders have the usual mode.
func (h *Hasher) Unnoticed() string {
	if len(h.unnoticed) == 0 {
		return ""
	}
	return SumOf(h.unnoticed...)
}

// Watch announces an input without adding it to the sum.
func (h *Hasher) Watch(input watch.Input) {
	if h.onRead != nil {
		h.onRead(input)
	}
}

// WatchGlobs is Watch for files, folders or globs from dir, less the patterns of a .dockerignore there.
func (h *Hasher) WatchGlobs(dir string, patterns, ignore []string) {
	for _, pattern := range patterns {
		h.Watch(watch.Glob(filepath.Join(dir, pattern)).Less(dir, ignore...).Exactly())
	}
}

// Text adds texts.
func (h *Hasher) Text(parts ...string) { _, _ = fmt.Fprintf(h.state, "%q\n", parts) }

// Pairs adds a map.
func (h *Hasher) Pairs(values map[string]string) {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, key, values[key])
	}
	h.Text(parts...)
}

// File watches a file, and adds its content and mode under that name.
func (h *Hasher) File(name, path string) error {
	if path != "" {
		h.Watch(watch.Path(path).Exactly())
	}
	return h.Content(name, path)
}

// Content is File for one that is watched already. For a link it adds both the link and the file behind it.
func (h *Hasher) Content(name, path string) error {
	target, _ := os.Readlink(path) // empty for what is no link
	info, err := os.Stat(path)
	if isAbsent(err) {
		h.Text(name, target, "absent")
		return nil
	}
	if err != nil {
		return err
	}
	h.Text(name, target, info.Mode().String())
	if info.IsDir() && modeInImage(info.Mode()) != usualFolderMode {
		h.unnoticed = append(h.unnoticed, name, info.Mode().String())
	}
	if !info.Mode().IsRegular() {
		return nil
	}

	sum, err := filesum.Of(path)
	h.Text(sum)
	changed := watch.ChangeTime(info)
	_, _ = fmt.Fprintln(h.times, info.ModTime().UnixNano(), changed.UnixNano())
	// An editor that saves by renaming leaves a short gap.
	if !changed.IsZero() && changed.Sub(info.ModTime()).Abs() > 100*time.Millisecond {
		h.unnoticed = append(h.unnoticed, name, sum)
	}
	return err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}
