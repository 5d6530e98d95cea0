//go:build integration

package integration

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// modelFile is a file, folder or link, as its mode says. A link's content is its target.
type modelFile struct {
	mode    fs.FileMode
	content string
}

var modelFolder = modelFile{mode: fs.ModeDir | 0o755}

func plainModelFile(content string) modelFile { return modelFile{mode: 0o644, content: content} }

// modelFiles is a project at one moment, by path.
type modelFiles map[string]modelFile

// below gives the sorted paths of everything in that folder, at any depth.
func (f modelFiles) below(folder string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(path string) bool { return !strings.HasPrefix(path, folder+"/") })
}

// fileChange is one step of an edit. It takes effect at once, so nobody can read the files in a state that the model lacks.
type fileChange interface {
	fmt.Stringer
	applyToModel(files modelFiles)
	applyToDisk(disk projectDisk) error
}

// projectDisk is a project's folder, and one beside it that no loop watches.
type projectDisk struct{ dir, scratch string }

func (d projectDisk) pathOf(name string) string { return filepath.Join(d.dir, name) }

// putFile moves a finished file, a link or an empty folder into place, as most editors save.
type putFile struct {
	path string
	file modelFile
}

func (c putFile) String() string { return fmt.Sprintf("put %q (%s)", c.path, c.file.mode) }

func (c putFile) applyToModel(files modelFiles) { files[c.path] = c.file }

func (c putFile) applyToDisk(disk projectDisk) error {
	draft := filepath.Join(disk.scratch, "draft")
	if err := c.file.create(draft); err != nil {
		return err
	}
	return os.Rename(draft, disk.pathOf(c.path))
}

func (f modelFile) create(path string) error {
	var err error
	switch f.mode.Type() {
	case fs.ModeSymlink:
		return os.Symlink(f.content, path)
	case fs.ModeDir:
		err = os.Mkdir(path, 0o700)
	default:
		err = os.WriteFile(path, []byte(f.content), 0o600)
	}
	if err != nil {
		return err
	}
	return os.Chmod(path, f.mode.Perm())
}

// overwriteFile writes content of the same size in place, and gives the file its old time again.
type overwriteFile struct{ path, content string }

func (c overwriteFile) String() string {
	return fmt.Sprintf("overwrite %q, keeping its size and time", c.path)
}

func (c overwriteFile) applyToModel(files modelFiles) {
	files[c.path] = modelFile{files[c.path].mode, c.content}
}

func (c overwriteFile) applyToDisk(disk projectDisk) error {
	file, err := os.OpenFile(disk.pathOf(c.path), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	before, err := file.Stat()
	if err != nil {
		return err
	}
	if _, err := file.WriteString(c.content); err != nil {
		return err
	}
	return os.Chtimes(file.Name(), time.Time{}, before.ModTime())
}

type chmodFile struct {
	path        string
	permissions fs.FileMode
}

func (c chmodFile) String() string { return fmt.Sprintf("chmod %o %q", c.permissions, c.path) }

func (c chmodFile) applyToModel(files modelFiles) {
	files[c.path] = modelFile{files[c.path].mode.Type() | c.permissions, files[c.path].content}
}

func (c chmodFile) applyToDisk(disk projectDisk) error {
	return os.Chmod(disk.pathOf(c.path), c.permissions)
}

// renameFile moves a file or a whole folder. A file may take another's place.
type renameFile struct{ from, to string }

func (c renameFile) String() string { return fmt.Sprintf("rename %q to %q", c.from, c.to) }

func (c renameFile) applyToModel(files modelFiles) {
	for _, path := range append(files.below(c.from), c.from) {
		files[c.to+strings.TrimPrefix(path, c.from)] = files[path]
		delete(files, path)
	}
}

func (c renameFile) applyToDisk(disk projectDisk) error {
	return os.Rename(disk.pathOf(c.from), disk.pathOf(c.to))
}

// removeFile deletes a file or a whole folder.
type removeFile struct{ path string }

func (c removeFile) String() string { return fmt.Sprintf("remove %q", c.path) }

func (c removeFile) applyToModel(files modelFiles) {
	for _, path := range append(files.below(c.path), c.path) {
		delete(files, path)
	}
}

func (c removeFile) applyToDisk(disk projectDisk) error {
	// A folder is moved away first, because deleting it would take its files one by one.
	bin := filepath.Join(disk.scratch, "bin")
	if err := os.Rename(disk.pathOf(c.path), bin); err != nil {
		return err
	}
	return os.RemoveAll(bin)
}

// changesTo turns these files into the target, one path at a time, as a checkout does.
func (f modelFiles) changesTo(target modelFiles) []fileChange {
	var changes []fileChange
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(f))) {
		if wanted, isWanted := target[path]; !isWanted || wanted.mode.IsDir() != f[path].mode.IsDir() {
			changes = append(changes, removeFile{path})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(target)) {
		switch present, wanted := f[path], target[path]; {
		case present == wanted:
		case present.mode.IsDir() && wanted.mode.IsDir():
			changes = append(changes, chmodFile{path, wanted.mode.Perm()})
		default:
			changes = append(changes, putFile{path, wanted})
		}
	}
	return changes
}

func (d projectDisk) readAll() (modelFiles, error) {
	files, root := modelFiles{}, os.DirFS(d.dir)
	return files, fs.WalkDir(root, ".", func(path string, found fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		file := modelFile{mode: must(found.Info()).Mode()}
		if file.mode.IsRegular() {
			file.content = string(must(fs.ReadFile(root, path)))
		} else if !file.mode.IsDir() {
			file.content = must(fs.ReadLink(root, path))
		}
		files[path] = file
		return nil
	})
}
