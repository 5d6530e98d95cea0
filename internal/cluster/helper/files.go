package helper

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// Startup is what an image says about how its containers start.
type Startup struct {
	Entrypoint, Cmd, Env []string
	WorkingDir, User     string
}

// Files are what a build takes from the sources into its image as they are. They never change.
type Files struct {
	// Entries are in the order of their paths.
	Entries []wire.Entry
	// Sources maps each Sum to a file of this machine that had that content.
	Sources map[string]string
	// Roots are the folders and single files that hold the Entries.
	Roots []string
	// Digest stands for the Entries.
	Digest string
}

// NewFiles takes the entries in any order, and roots that may lie within each other.
func NewFiles(entries []wire.Entry, sources map[string]string, roots []string) *Files {
	slices.SortFunc(entries, func(a, b wire.Entry) int { return strings.Compare(a.Path, b.Path) })
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(entries) // they are plain data
	return &Files{Entries: entries, Sources: sources, Roots: Outermost(roots), Digest: fmt.Sprintf("%.16x", sum.Sum(nil))}
}

// Outermost sorts the paths, and leaves out those that lie within another.
func Outermost(paths []string) []string {
	var outer []string
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !isWithinAny(path, outer) {
			outer = append(outer, path)
		}
	}
	return outer
}

func isWithinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return wire.IsWithin(path, folder) })
}

func (f *Files) find(path string) (entry wire.Entry, found bool) {
	at, found := slices.BinarySearchFunc(f.Entries, path, func(entry wire.Entry, path string) int { return strings.Compare(entry.Path, path) })
	if !found {
		return wire.Entry{}, false
	}
	return f.Entries[at], true
}

// CheckReachable says why a container of the image that has these files could not be given the later ones.
func (f *Files) CheckReachable(later *Files) error {
	for _, entry := range f.Entries {
		// An earlier layer may have a file of that name, which a new image would show again.
		if now, found := later.find(entry.Path); !found || now.Mode.Type() != entry.Mode.Type() {
			return fmt.Errorf("%s was deleted, and the image still has it", entry.Path)
		}
	}
	for _, entry := range later.Entries {
		if !isWithinAny(entry.Path, f.Roots) {
			return fmt.Errorf("%s is in a place where the image has none of the sources", entry.Path)
		}
	}
	return nil
}

// newSince lists the sums of the files that are not in the earlier ones as they are here.
func (f *Files) newSince(earlier *Files) []string {
	var sums []string
	for _, entry := range f.Entries {
		if before, _ := earlier.find(entry.Path); before != entry && entry.Mode.IsRegular() {
			sums = append(sums, entry.Sum)
		}
	}
	return sums
}

// Build is an artifact's image as the dev loop knows it.
type Build struct {
	Artifact, Reference string
	// Startup is nil if it is not known.
	Startup *Startup
	// Image has the files that the image has got from the sources, and Version names them. Both are empty if it is never synced.
	Image   *Files
	Version string
	// Synced has those that it would get now. It is nil while no others have been synced.
	Synced *Files
}
