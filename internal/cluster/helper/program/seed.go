//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// seed runs in an init container of the same image, user and volumes as the container that it is for.
func seed(config wire.Config) error {
	if err := makeState(config); err != nil {
		return err
	}
	d, done := newDisk(config), config.State()+"/seeded"
	// Init containers run again when a node restarts the pod.
	if exists(done) {
		return nil
	}
	for _, root := range config.Roots {
		if err := os.MkdirAll(filepath.Dir(config.Tree()+root), 0o755); err != nil { //nolint:gosec // the runtime mounts from it
			return err
		}
		// A root may itself be a link, which its mount will follow.
		info, err := os.Stat(root)
		if err == nil {
			err = d.copyIntoVolume(root, info)
		}
		if err != nil {
			return fmt.Errorf("cannot copy %s: %w", root, err)
		}
	}
	return os.WriteFile(done, nil, 0o600)
}

func (d disk) copyIntoVolume(path string, info fs.FileInfo) (err error) {
	place, mode := d.config.Tree()+path, d.user.asOwn(info.Mode(), ownerOf(info), d.config.ReadOnly)
	// Another volume needs only a place to be mounted on.
	isMounted := slices.Contains(d.mountPoints, path) && !slices.Contains(d.config.Roots, path)
	isClosed := mode&0o500 == 0 && !d.user.overrides
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		return os.Symlink(target, place)
	case info.IsDir():
		err = os.Mkdir(place, 0o700)
		if err == nil && !isMounted && !isClosed {
			err = d.copyContent(path)
		}
	case !info.Mode().IsRegular():
		return errors.New(path + " is neither a file, a folder nor a link")
	case isMounted || isClosed:
		err = os.WriteFile(place, nil, 0o600)
	default:
		err = copyFile(place, path)
	}
	if err != nil {
		return err
	}
	// Caches of compiled code in the image go by the times of their sources.
	return errors.Join(os.Chtimes(place, info.ModTime(), info.ModTime()), os.Chmod(place, mode))
}

func (d disk) copyContent(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if err := d.copyIntoVolume(filepath.Join(folder, entry.Name()), info); err != nil {
			return err
		}
	}
	return nil
}
