//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// tree makes the container's files what a new pod of a new image would have, or says that it cannot.
type tree struct {
	disk
	// baseline is what the pod first had in the folders that are looked after.
	baseline map[string]stamp
	// placed has the files that come from the sources, as they were last put in place or found in the image.
	placed map[string]placed
}

type placed struct {
	wire.Entry
	stamp stamp
}

func openTree(config wire.Config) (*tree, error) {
	t := &tree{disk: newDisk(config)}
	if config.Version == "" {
		return t, nil
	}
	var err error
	t.baseline, err = t.loadBaseline()
	return t, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (t *tree) verifiedMark() string { return t.config.State() + "/verified" }

// isVerified also says that the pod has been given files, in this container or one before it.
func (t *tree) isVerified() bool { return exists(t.verifiedMark()) }

// verify checks once that the image has the sources where the loop takes them to be.
// Otherwise new files would go to a place that nothing reads, and the old code would pass for the new.
func (t *tree) verify(image []wire.Entry) error {
	if t.placed != nil {
		return nil
	}
	if len(image) == 0 {
		return errors.New("the image has none of the sources")
	}
	isVerified, found := t.isVerified(), map[string]placed{}
	for _, entry := range t.visible(image) {
		first, wasThere := t.baseline[entry.Path]
		if !wasThere || first.Mode.Type() != entry.Mode.Type() {
			return fmt.Errorf("the image does not have %s as the sources would give it", entry.Path)
		}
		// What the process has changed since says nothing about the image, and is going to be put back.
		if now, _ := t.stampOf(entry.Path); !isVerified && now == first && !t.holds(entry, now) {
			return fmt.Errorf("the image has another %s than the sources would give it", entry.Path)
		}
		found[entry.Path] = placed{entry, first}
	}
	if err := os.WriteFile(t.verifiedMark(), nil, 0o600); err != nil {
		return err
	}
	t.placed = found
	return nil
}

// visible leaves out what the container's own volumes hide.
func (t *tree) visible(entries []wire.Entry) []wire.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry wire.Entry) bool {
		return slices.ContainsFunc(t.config.Mounts, func(mount string) bool { return wire.IsWithin(entry.Path, mount) })
	})
}

// update changes nothing if it lacks the content of some files. It returns their sums.
func (t *tree) update(files []wire.Entry) (missing []string, err error) {
	files = t.visible(files)
	var due []wire.Entry
	wanted := map[string]wire.Entry{}
	for _, entry := range files {
		wanted[entry.Path] = entry
		last, isPlaced := t.placed[entry.Path]
		if _, wasThere := t.baseline[entry.Path]; wasThere && !isPlaced {
			return nil, fmt.Errorf("the image has %s from somewhere else than the sources", entry.Path)
		}
		if now, _ := t.stampOf(entry.Path); last.Entry == entry && last.stamp == now {
			continue
		}
		due = append(due, entry)
		if entry.Mode.IsRegular() && !exists(blobPath(t.config, entry.Sum)) {
			missing = append(missing, entry.Sum)
		}
	}
	if len(missing) > 0 {
		return missing, nil
	}
	defer dropBlobs(t.config)
	if err := t.sweep(wanted); err != nil {
		return nil, err
	}
	for _, entry := range due {
		now, err := t.put(entry, t.placed[entry.Path])
		if err != nil {
			return nil, err
		}
		t.placed[entry.Path] = placed{entry, now}
	}
	return nil, t.confirm(files)
}

// confirm catches what the steps before have done to each other, as when two paths lead to one file.
func (t *tree) confirm(files []wire.Entry) error {
	for _, entry := range files {
		if now, _ := t.stampOf(entry.Path); now != t.placed[entry.Path].stamp {
			return fmt.Errorf("%s did not stay as it was put", entry.Path)
		}
	}
	return nil
}

// sweep removes what the process has left, such as caches of compiled code, and the files that have left the sources.
func (t *tree) sweep(wanted map[string]wire.Entry) error {
	seen := map[string]bool{}
	err := t.walk(func(path string, now stamp) error {
		seen[path] = true
		entry, isWanted := wanted[path]
		first, wasThere := t.baseline[path]
		switch {
		case isWanted && entry.Mode.Type() == now.Mode.Type():
			return nil
		case !isWanted && wasThere && (first == now || t.giveBack(path, first)):
			return nil
		case !isWanted && wasThere:
			return fmt.Errorf("the process has changed %s, which only the image can put back", path)
		}
		if err := t.remove(path); err != nil || !now.Mode.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	if err != nil {
		return err
	}
	for path := range t.baseline {
		if _, isWanted := wanted[path]; !isWanted && !seen[path] {
			return fmt.Errorf("the process has removed %s, which only the image can put back", path)
		}
	}
	return nil
}
