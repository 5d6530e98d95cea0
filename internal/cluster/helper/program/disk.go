//go:build linux

package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/verify/verify/internal/cluster/helper/filesum"
	"github.com/verify/verify/internal/cluster/helper/wire"
)

// modeBits are those that chmod sets.
const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// disk reads and writes the container's files. Its methods take the paths at which the process sees them.
type disk struct {
	config      wire.Config
	mountPoints []string
	user        user
}

func newDisk(config wire.Config) disk {
	return disk{config: config, mountPoints: readMountPoints(), user: currentUser()}
}

// place is where the helper can write that path.
func (d disk) place(path string) string {
	isInRoot := slices.ContainsFunc(d.config.Roots, func(root string) bool { return wire.IsWithin(path, root) })
	isMounted := slices.ContainsFunc(d.config.Mounts, func(mount string) bool { return wire.IsWithin(path, mount) })
	if d.config.InVolume && isInRoot && !isMounted {
		return d.config.Tree() + path
	}
	return path
}

// holds reports whether the file, which has that stamp, is the entry.
func (d disk) holds(entry wire.Entry, now stamp) bool {
	if entry.Mode&fs.ModeSymlink != 0 {
		return now.Link == entry.Link
	}
	compared := modeBits
	if d.config.InVolume {
		compared = 0o077 // the others have been fitted to the file's new owner
	}
	if now.Mode&compared != entry.Mode&compared {
		return false
	}
	if entry.Sum == "" {
		return true
	}
	sum, err := filesum.Of(d.place(entry.Path))
	// The process cannot read it either.
	return sum == entry.Sum || errors.Is(err, fs.ErrPermission)
}

// put makes the entry. last is what was there, if anything.
func (d disk) put(entry wire.Entry, last placed) (stamp, error) {
	place := d.place(entry.Path)
	owner, err := d.ownerFor(entry, last)
	if err != nil {
		return stamp{}, err
	}
	mode := entry.Mode & modeBits
	if last.Path != "" && last.Mode == entry.Mode {
		mode = last.stamp.Mode & modeBits
	} else if d.config.InVolume {
		mode = d.user.asOwn(entry.Mode, owner, d.config.ReadOnly)
	}
	if err := d.inOpenFolder(place, func() error { return d.make(entry, place) }); err != nil {
		return stamp{}, err
	}
	if !d.config.InVolume {
		if err := os.Lchown(place, owner.uid, owner.gid); err != nil {
			return stamp{}, err
		}
	}
	if entry.Mode.IsRegular() {
		// A cache may go by a file's size and its time in seconds, as Python's does.
		written := time.Unix(0, max(time.Now().UnixNano(), last.stamp.Written+int64(time.Second)))
		if err := os.Chtimes(place, written, written); err != nil {
			return stamp{}, err
		}
	}
	if entry.Mode&fs.ModeSymlink == 0 {
		if err := os.Chmod(place, mode); err != nil {
			return stamp{}, err
		}
	}
	return stampAt(place)
}

// ownerFor keeps that of a file which the image has, since a step after its COPY may have changed that.
func (d disk) ownerFor(entry wire.Entry, last placed) (owner, error) {
	if last.Path != "" && !d.config.InVolume {
		return owner{last.stamp.UID, last.stamp.GID}, nil
	}
	return parseOwner(entry.Owner)
}

// giveBack undoes a chown, such as an entrypoint makes before it drops its rights. It reports whether the file then has its first stamp.
func (d disk) giveBack(path string, first stamp) bool {
	if os.Lchown(d.place(path), first.UID, first.GID) != nil {
		return false
	}
	now, _ := d.stampOf(path)
	return now == first
}

func (d disk) make(entry wire.Entry, place string) error {
	if entry.Mode.IsDir() {
		if err := os.Mkdir(place, 0o700); !errors.Is(err, fs.ErrExist) {
			return err
		}
		return nil
	}
	// A file that is mounted by itself has to stay the same file.
	var err error
	if slices.Contains(d.config.Roots, entry.Path) && entry.Mode.IsRegular() {
		err = os.Chmod(place, 0o600)
	} else {
		err = os.Remove(place)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if entry.Mode&fs.ModeSymlink != 0 {
		return os.Symlink(entry.Link, place)
	}
	return copyFile(place, blobPath(d.config, entry.Sum))
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return writeFile(to, source)
}

func writeFile(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// inOpenFolder lets work change the folder that holds place, which may be closed to the process.
func (d disk) inOpenFolder(place string, work func() error) error {
	const writeAndEnter = 0o3
	folder := filepath.Dir(place)
	info, err := os.Stat(folder)
	if err != nil || syscall.Access(folder, writeAndEnter) == nil {
		return work()
	}
	if err := os.Chmod(folder, info.Mode()|0o700); err != nil {
		return err
	}
	return errors.Join(work(), os.Chmod(folder, info.Mode()))
}

// remove also takes a folder with all that it holds.
func (d disk) remove(path string) error {
	isBelow := func(mount string) bool { return wire.IsWithin(mount, path) }
	if slices.ContainsFunc(d.mountPoints, isBelow) {
		return errors.New(path + " holds a volume, and so cannot be removed")
	}
	place := d.place(path)
	_ = filepath.WalkDir(place, func(inner string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(inner, 0o700) //nolint:gosec // it is a folder, and the removal reports what cannot be opened
		}
		return nil
	})
	return d.inOpenFolder(place, func() error { return os.RemoveAll(place) })
}
