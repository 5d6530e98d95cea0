package inputs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/verify/verify/internal/cluster/helper/filesum"
	"github.com/verify/verify/internal/sys/ignore"
	"github.com/verify/verify/internal/sys/watch"
)

// trustedAge is how old a file's last change has to be before its times can vouch for its content. Some file systems count in seconds.
const trustedAge = 2 * time.Second

// Item is a file, folder or link of a build's context.
type Item struct {
	Mode fs.FileMode
	// Sum is the SHA-256 of a file, and Link is where a link points.
	Sum, Link string
}

// Listing maps slash-separated paths from the context to what is there.
type Listing struct {
	Items map[string]Item
	// Changed has the time at which each file was last written, also if it ended up as it was.
	Changed map[string]time.Time
	// Latest is the last change to any file or folder.
	Latest time.Time
}

// Lister lists a context as Docker is sent it. It reads a file again only if that may have changed. Its zero value is ready.
type Lister struct{ sums map[string]knownSum }

type knownSum struct {
	size             int64
	written, changed time.Time
	sum              string
}

// List gives what lies at or under the starts, which are slash-separated paths from the tree's root. It follows no link.
func (l *Lister) List(tree Tree, starts []string) (Listing, error) {
	ignored, err := ignore.NewDocker(tree.Ignore)
	if err != nil {
		return Listing{}, err
	}
	w := listingWalk{root: tree.Root, ignored: ignored, earlier: l.sums, sums: map[string]knownSum{}}
	w.Items, w.Changed = map[string]Item{}, map[string]time.Time{}
	for _, start := range starts {
		if _, err := w.visit(start); err != nil {
			return Listing{}, err
		}
	}
	l.sums = w.sums
	return w.Listing, nil
}

type listingWalk struct {
	Listing
	root          string
	ignored       *ignore.Docker
	earlier, sums map[string]knownSum
}

func (w *listingWalk) visit(name string) (isListed bool, err error) {
	if _, isListed := w.Items[name]; isListed {
		return true, nil
	}
	isIgnored, withContent := w.ignored.Match(filepath.FromSlash(name))
	if withContent {
		return false, nil
	}
	file := filepath.Join(w.root, name)
	info, err := lstatBelow(w.root, name)
	if err != nil {
		return false, unlessAbsent(err)
	}
	hasContent := false
	if info.IsDir() {
		if hasContent, err = w.enter(name); err != nil {
			return false, err
		}
	}
	// An ignored folder is in the image if something in it is.
	if isIgnored && !hasContent {
		return false, nil
	}

	item, changed := Item{Mode: modeInImage(info.Mode())}, lastChange(info)
	switch {
	case info.Mode().IsRegular():
		item.Sum, err = w.sum(name, info)
		w.Changed[name] = changed
	case info.Mode()&fs.ModeSymlink != 0:
		item.Link, err = os.Readlink(file)
	case !info.IsDir():
		err = fmt.Errorf("%s is neither a file, a folder nor a link", file)
	}
	if err != nil {
		return false, unlessAbsent(err)
	}
	if changed.After(w.Latest) {
		w.Latest = changed
	}
	w.Items[name] = item
	return true, nil
}

// lstatBelow follows the context itself if that is a link.
func lstatBelow(root, name string) (fs.FileInfo, error) {
	if name == "." {
		return os.Stat(root)
	}
	return os.Lstat(filepath.Join(root, name))
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (w *listingWalk) enter(folder string) (hasContent bool, err error) {
	entries, err := os.ReadDir(filepath.Join(w.root, folder))
	if err != nil {
		return false, unlessAbsent(err)
	}
	for _, entry := range entries {
		isListed, err := w.visit(path.Join(folder, entry.Name()))
		if err != nil {
			return false, err
		}
		hasContent = hasContent || isListed
	}
	return hasContent, nil
}

// modeInImage allows for Docker making everything from Windows executable.
func modeInImage(mode fs.FileMode) fs.FileMode {
	if runtime.GOOS == "windows" {
		return mode&^0o022 | 0o111
	}
	return mode
}

func lastChange(info fs.FileInfo) time.Time {
	if changed := watch.ChangeTime(info); !changed.IsZero() {
		return changed
	}
	return info.ModTime()
}

func (w *listingWalk) sum(name string, info fs.FileInfo) (string, error) {
	now := knownSum{size: info.Size(), written: info.ModTime(), changed: watch.ChangeTime(info)}
	// Without the time of its last change, a file may have been given its old size and time.
	isTrusted := !now.changed.IsZero() && time.Since(now.changed) > trustedAge
	known, isKnown := w.earlier[name]
	if !isKnown || known.size != now.size || !known.written.Equal(now.written) || !known.changed.Equal(now.changed) {
		sum, err := filesum.Of(filepath.Join(w.root, name))
		if err != nil {
			return "", err
		}
		known = now
		known.sum = sum
	}
	if isTrusted {
		w.sums[name] = known
	}
	return known.sum, nil
}
