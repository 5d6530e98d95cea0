package watch

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/verify/verify/internal/sys/ignore"
)

// snapshot is an Input at one moment.
type snapshot struct {
	// files also has the folders and links of an exact input.
	files map[string]file
	// folders maps the real paths of the folders in which it could change to their paths in the Input.
	// Those that only hold the target of a link map to "".
	folders map[string]string
	digest  string

	// These two are found when all is read afresh, and handed on until that happens again.
	// scratch sums the scratch files of an exact input, which reach an image but change too often to start a round.
	scratch string
	git     ignore.Git
}

type file struct {
	info fs.FileInfo
	sum  [sha256.Size]byte
	// attributes is what counts besides the content.
	attributes string
	// settled says that the same info means the same content.
	settled bool
}

func digestOf(files map[string]file) string {
	all := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := files[path]
		_, _ = all.Write(append([]byte(path+"\x00"+f.attributes+"\x00"), f.sum[:]...))
	}
	return fmt.Sprintf("%.16x", all.Sum(nil))
}

// changes compares with a later snapshot. halfSaved says that a file is gone or empty, as in the middle of a save.
func (s *snapshot) changes(later *snapshot) (change Change, halfSaved bool) {
	if s.digest == later.digest {
		return Change{}, false
	}
	for path, f := range later.files {
		old, existed := s.files[path]
		if !existed || old.sum != f.sum || old.attributes != f.attributes {
			change.Paths = append(change.Paths, path)
		}
		if !existed {
			change.CameOrWent = append(change.CameOrWent, path)
		}
	}
	for path := range s.files {
		if _, stays := later.files[path]; !stays {
			change.Paths = append(change.Paths, path)
			change.CameOrWent = append(change.CameOrWent, path)
		}
	}
	change.Paths = withoutFolders(change.Paths)
	return change, slices.ContainsFunc(change.Paths, later.lacksContent)
}

func (s *snapshot) lacksContent(path string) bool {
	f, exists := s.files[path]
	return !exists || f.info.IsDir() || f.info.Size() == 0
}

// withoutFolders leaves out those that hold another of the paths, which says more.
func withoutFolders(paths []string) []string {
	holdsOne := map[string]bool{}
	for _, path := range paths {
		holdsOne[filepath.Dir(path)] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool { return holdsOne[path] })
}
