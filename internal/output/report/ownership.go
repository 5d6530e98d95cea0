package report

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// markerFile says that a folder, and all in it, is ours to remove.
const markerFile = ".verify-folder"

// markerHeading names the folder, so that a copy which someone has put aside is theirs.
func markerHeading(dir string) string {
	return fmt.Sprintf("verify folder, version 1. A later run removes it with all that it holds.\nname: %s\n", filepath.Base(dir))
}

func markerText(dir, task string) string {
	return fmt.Sprintf("%stask: %x\n", markerHeading(dir), sha256.Sum256([]byte(task)))
}

// markerOf is empty unless dir is a real folder with a real marker file.
func markerOf(dir string) string {
	const most = 1024
	marker := filepath.Join(dir, markerFile)
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return ""
	}
	if info, err := os.Lstat(marker); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := readStart(marker, most) // what cannot be read is not ours
	return string(text)
}

// claim makes dir anew for a task. It fails with errTaken if anything but that task's earlier folder is there.
func claim(dir, task string) error {
	marker := markerText(dir, task)
	if markerOf(dir) == marker {
		if err := removeOwn(dir); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, folderMode); errors.Is(err, fs.ErrExist) {
		return errTaken
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, markerFile), []byte(marker), fileMode)
}

var errTaken = errors.New("the name is taken")

// checkShelf refuses a link too, since what lies behind it is outside the folder that we were given.
func checkShelf(dir string) error {
	info, err := os.Lstat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is in the way: it is a file or a link, not a folder", dir)
	}
	return err
}

func removeEarlierFolders(dir string) error {
	failures := []error{removeOwnIn(dir, applicationFolder)}
	for _, name := range []string{testsFolder, stagesFolder} {
		shelf := filepath.Join(dir, name)
		err := checkShelf(shelf)
		if err == nil {
			err = removeOwnIn(shelf, "")
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func removeOwnIn(parent, prefix string) error {
	entries, err := os.ReadDir(parent)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasPrefix(markerOf(dir), markerHeading(dir)) {
			err = errors.Join(err, removeOwn(dir))
		}
	}
	return err
}

// removeOwn removes the marker last, so that the next run can finish a removal that was cut short.
func removeOwn(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != markerFile {
			err = errors.Join(err, removeTree(filepath.Join(dir, entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

// removeTree copes with read-only folders among the outputs. It follows no links.
func removeTree(top string) error {
	if os.RemoveAll(top) == nil {
		return nil
	}
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, folderMode) //nolint:gosec // the tree is ours; if this fails, the removal says so
		}
		return nil
	})
	return os.RemoveAll(top)
}
