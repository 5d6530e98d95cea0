package watch

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verify/verify/internal/sys/ignore"
)

// scratchNames match the files of editors, of version control and of our own atomic writes.
var scratchNames = []string{
	".git", ".hg", ".idea", ".DS_Store", "4913", ".*.sw[a-px]", "*~", "#*#", ".#*", "*___jb_*", ".goutputstream-*", ".tmp-*", ".verify-*",
}

// droppingNames match what tools leave behind when they run.
var droppingNames = []string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".nyc_output", ".cache"}

func isScratch(name string) bool {
	return slices.ContainsFunc(scratchNames, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name) // the patterns are sound
		return matches
	})
}

// picker decides which paths belong to an Input, by their names alone. It is not for concurrent use.
type picker struct {
	Input
	ignored *ignore.Docker
	// own are the paths that this program writes.
	own          []string
	keepsScratch bool
}

func newPicker(in Input, own []string) picker {
	p := picker{Input: in, own: slices.DeleteFunc(slices.Clone(own), func(path string) bool { return isWithin(in.path, path) })}
	if in.ignore != "" {
		p.ignored, _ = ignore.NewDocker(strings.Split(in.ignore, "\n")) // the build reports a broken pattern
	}
	return p
}

// pick says whether a file at that path would count, and whether a folder there could hold one that does.
func (p picker) pick(path string) (asFile, asFolder bool) {
	if !isWithin(path, p.path) {
		return false, isWithin(p.path, path)
	}
	isOwn := slices.ContainsFunc(p.own, func(own string) bool { return isWithin(path, own) })
	if isOwn || path != p.path && p.isNoise(filepath.Base(path)) {
		return false, false
	}
	asFile, asFolder = true, true
	if name, err := filepath.Rel(p.ignoreRoot, path); p.ignored != nil && err == nil {
		ignored, withContent := p.ignored.Match(name)
		asFile, asFolder = !ignored, !withContent
	}
	if p.glob == "" || path == p.path {
		return asFile, asFolder
	}
	name := filepath.ToSlash(strings.TrimLeft(path[len(p.path):], string(filepath.Separator)))
	matches := doublestar.MatchUnvalidated(p.glob, name) || doublestar.MatchUnvalidated(p.glob+"/**", name)
	goesDeeper := strings.Contains(p.glob, "**") || strings.Count(name, "/") < strings.Count(p.glob, "/")
	return asFile && matches, asFolder && (matches || goesDeeper)
}

func (p picker) isNoise(name string) bool {
	return !p.keepsScratch && isScratch(name) || p.lacksDroppings && slices.Contains(droppingNames, name)
}

// holdsOwn reports whether this program may have made the folder, for something that it writes.
func (p picker) holdsOwn(folder string) bool {
	return slices.ContainsFunc(p.own, func(own string) bool { return isWithin(own, folder) })
}
