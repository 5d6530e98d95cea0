package watch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// coarsestClock is that of a file system. A file that was younger when it was read could change again without a sign.
const coarsestClock = 2 * time.Second

// ownFolderMarker is in each folder of logs and outputs.
const ownFolderMarker = ".verify-folder"

// snapshot is an Input at one moment.
type snapshot struct {
	files map[string]file
	// folders maps the real paths of the folders in which it could change to their paths in the Input.
	// Those that only hold the target of a link map to "".
	folders map[string]string
	digest  string
}

type file struct {
	info fs.FileInfo
	sum  [sha256.Size]byte
	// settled says that the same info means the same content.
	settled bool
}

// scanner takes one snapshot.
type scanner struct {
	picker
	before map[string]file
	// outputs are where this program prints.
	outputs []fs.FileInfo
	// enter is called before a folder is read, so that no change to it is missed.
	enter func(resolved, path string)
	*snapshot
}

func (s scanner) scan() *snapshot {
	s.snapshot = &snapshot{files: make(map[string]file, len(s.before)), folders: map[string]string{}}
	// Any folder on the way may be moved, or be a link that is pointed elsewhere, but hardly one that we are in.
	here, start := absolute("."), ""
	for above := filepath.Dir(s.path); ; above = filepath.Dir(above) {
		if resolved, err := filepath.EvalSymlinks(above); err == nil {
			s.watch(resolved, above)
			start = cmp.Or(start, filepath.Join(resolved, s.path[len(above):]))
		}
		if start != "" && isWithin(here, above) || above == filepath.Dir(above) {
			break
		}
	}
	s.visit(s.path, start, nil)
	all := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		sum := s.files[path].sum
		_, _ = all.Write(append([]byte(path+"\x00"), sum[:]...))
	}
	s.digest = fmt.Sprintf("%.16x", all.Sum(nil))
	return s.snapshot
}

func (s scanner) watch(resolved, path string) {
	if known, is := s.folders[resolved]; is && known != path {
		path = ""
	}
	s.folders[resolved] = path
	s.enter(resolved, path)
}

// visit follows links, but not into a folder that it is in already.
func (s scanner) visit(path, resolved string, above []string) {
	asFile, asFolder := s.pick(path)
	if !asFile && !asFolder {
		return
	}
	info, err := os.Lstat(resolved)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if resolved, err = filepath.EvalSymlinks(resolved); err == nil {
			s.watch(filepath.Dir(resolved), "")
			info, err = os.Stat(resolved)
		}
	}
	switch {
	case err != nil:
	case info.Mode().IsRegular() && asFile && !slices.ContainsFunc(s.outputs, func(output fs.FileInfo) bool { return os.SameFile(output, info) }):
		s.files[path] = s.read(path, info)
	case info.IsDir() && asFolder && !slices.Contains(above, resolved):
		s.watch(resolved, path)
		entries, _ := os.ReadDir(resolved) // what cannot be read counts as empty
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ownFolderMarker }) {
			return
		}
		for _, entry := range entries {
			s.visit(filepath.Join(path, entry.Name()), filepath.Join(resolved, entry.Name()), append(above, resolved))
		}
	}
}

func (s scanner) read(path string, info fs.FileInfo) file {
	old := s.before[path]
	if old.settled && os.SameFile(old.info, info) && old.info.ModTime().Equal(info.ModTime()) && old.info.Size() == info.Size() && old.info.Mode() == info.Mode() {
		return old
	}
	f, hash := file{info: info, settled: time.Since(info.ModTime()) > coarsestClock}, sha256.New()
	_, _ = fmt.Fprint(hash, info.Mode()&0o100 != 0)
	content, err := os.Open(path)
	if err == nil {
		_, err = io.Copy(hash, io.LimitReader(content, info.Size()))
		_ = content.Close()
	}
	f.sum, f.settled = [sha256.Size]byte(hash.Sum(nil)), f.settled && err == nil
	return f
}

// changes lists the files that differ in a later snapshot. halfSaved says that one is gone or empty, as in the middle of a save.
func (s *snapshot) changes(later *snapshot) (paths []string, halfSaved bool) {
	if s.digest == later.digest {
		return nil, false
	}
	for path, f := range later.files {
		if s.files[path].sum != f.sum {
			paths, halfSaved = append(paths, path), halfSaved || f.info.Size() == 0
		}
	}
	for path := range s.files {
		if _, stays := later.files[path]; !stays {
			paths, halfSaved = append(paths, path), true
		}
	}
	return paths, halfSaved
}
