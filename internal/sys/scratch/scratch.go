// Package scratch makes private temporary folders that do not pile up when the process is killed.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	// prefix has the version of the layout: a folder is in use for as long as a process holds the lock on its lockFile.
	prefix   = "verify-private-v1-"
	lockFile = ".owner"
)

// Folder can be read by this user alone.
type Folder struct {
	Path string
	lock *flock.Flock
}

// parents has a second choice for a container with a read-only root.
func parents() []string { return []string{os.TempDir(), "/dev/shm"} }

// New makes a Folder, which must be removed.
func New() (*Folder, error) {
	var failures []error
	for _, parent := range parents() {
		folder, err := newIn(parent)
		if err == nil {
			return folder, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

func newIn(parent string) (*Folder, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	folder := &Folder{Path: path, lock: flock.New(filepath.Join(path, lockFile))}
	// Where files cannot be locked, Sweep cannot lock this one either, and leaves the folder.
	_ = folder.lock.Lock()
	return folder, nil
}

// Remove removes the folder with all that it holds.
func (f *Folder) Remove() {
	_ = f.lock.Unlock()
	_ = os.RemoveAll(f.Path) // what stays is left to Sweep
}

// Sweep removes the folders of processes that have ended.
func Sweep() {
	for _, parent := range parents() {
		entries, _ := os.ReadDir(parent) // then there is nothing to remove
		for _, entry := range entries {
			if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
				removeIfAbandoned(filepath.Join(parent, entry.Name()))
			}
		}
	}
}

func removeIfAbandoned(path string) {
	// The owner of a folder that holds nothing yet may be just about to lock it.
	entries, _ := os.ReadDir(path)
	if len(entries) < 2 {
		return
	}
	folder := Folder{Path: path, lock: flock.New(filepath.Join(path, lockFile), flock.SetFlag(os.O_RDWR))}
	isFree, _ := folder.lock.TryLock()
	if isFree {
		folder.Remove()
	}
}
