// Package links bounds the walks that follow symbolic links, which can loop or multiply.
package links

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MaxPaths is by how many paths a walk may reach one folder. Thirty folders that each link twice to the next make a billion paths.
const MaxPaths = 100

// Guard watches one walk. Its zero value is ready.
type Guard struct {
	// paths holds, for the real path of each folder, the paths that have led to it.
	paths map[string][]string
}

// Enter is called before a folder is read. It fails if the walk is in that folder already, or has been there too often.
func (g *Guard) Enter(folder string) error {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil // reading the folder will tell what is wrong with it
	}
	earlier := g.paths[resolved]
	holdsIt := func(path string) bool { return strings.HasPrefix(absolute, path+string(filepath.Separator)) }
	switch {
	case slices.Contains(earlier, absolute):
		return nil
	case slices.ContainsFunc(earlier, holdsIt):
		return fmt.Errorf("%s is a link to a folder that holds it, so the folders nest without limit", folder)
	case len(earlier) >= MaxPaths:
		return fmt.Errorf("links lead to %s by more than the limit of %d paths", resolved, MaxPaths)
	}
	if g.paths == nil {
		g.paths = map[string][]string{}
	}
	g.paths[resolved] = append(earlier, absolute)
	return nil
}

// Glob lists the paths that match a pattern, in which ** stands for any folders, linked ones included.
func Glob(pattern string) ([]string, error) {
	if !strings.Contains(pattern, "**") {
		return doublestar.FilepathGlob(pattern)
	}
	base, glob := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	files := &guardedFiles{FS: os.DirFS(base), base: base}
	matches, err := doublestar.Glob(files, glob)
	if files.refusal != nil {
		return nil, files.refusal
	}
	for i, match := range matches {
		matches[i] = filepath.Join(base, match)
	}
	return matches, err
}

// guardedFiles keeps the guard's refusal, since a glob passes over the folders that it cannot read.
type guardedFiles struct {
	fs.FS
	base    string
	guard   Guard
	refusal error
}

func (f *guardedFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	if f.refusal == nil {
		f.refusal = f.guard.Enter(filepath.Join(f.base, name))
	}
	if f.refusal != nil {
		return nil, f.refusal
	}
	return fs.ReadDir(f.FS, name)
}

// Stat keeps fs.Stat from opening the file, which for a named pipe would block.
func (f *guardedFiles) Stat(name string) (fs.FileInfo, error) { return fs.Stat(f.FS, name) }
