// Package watch tells when the content of a pipeline's inputs has changed.
package watch

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/moby/patternmatcher"
)

// Input is some files, which need not exist. It is comparable.
type Input struct {
	// path is absolute. It stands for a file, or for all under a folder.
	path string
	// glob, if set, picks among what is under it.
	glob string
	// ignore has the lines of a .dockerignore that lies in ignoreRoot.
	ignoreRoot, ignore string
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// Path is a file, or a folder with all that it holds.
func Path(path string) Input { return Input{path: absolute(path)} }

// Under is what a slash-separated glob picks under a folder. A folder that it picks counts whole.
func Under(folder, glob string) Input { return Input{path: absolute(folder), glob: glob} }

// Glob is Under for a path that may hold wildcards anywhere.
func Glob(pattern string) Input {
	folder, glob := doublestar.SplitPattern(filepath.ToSlash(pattern))
	if !strings.ContainsAny(glob, "*?[{") {
		return Path(pattern)
	}
	return Under(filepath.FromSlash(folder), glob)
}

// Less leaves out what the patterns of a .dockerignore in root would.
func (in Input) Less(root string, patterns ...string) Input {
	in.ignoreRoot, in.ignore = absolute(root), strings.Join(patterns, "\n")
	return in
}

func isWithin(inner, outer string) bool {
	return inner == outer || strings.HasPrefix(inner, strings.TrimSuffix(outer, string(filepath.Separator))+string(filepath.Separator))
}

// isScratch knows the files of editors, of version control and of our own atomic writes.
func isScratch(name string) bool {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	swap, _ := filepath.Match(".*.sw[a-px]", name)
	return swap || slices.Contains([]string{".git", ".hg", ".idea", ".DS_Store", "4913"}, name) || starts(".#", ".tmp-", ".verify-", ".goutputstream-") ||
		strings.HasSuffix(name, "~") || strings.Contains(name, "___jb_") || starts("#") && strings.HasSuffix(name, "#")
}

// picker decides which paths belong to an Input. It is not for concurrent use.
type picker struct {
	Input
	ignored *patternmatcher.PatternMatcher
	// own are the paths that this program writes.
	own []string
}

func newPicker(in Input, own []string) picker {
	p := picker{Input: in, own: slices.DeleteFunc(slices.Clone(own), func(path string) bool { return isWithin(in.path, path) })}
	if in.ignore != "" {
		p.ignored, _ = patternmatcher.New(strings.Split(in.ignore, "\n")) // the build reports a broken pattern
	}
	return p
}

// pick says whether a file at that path would count, and whether a folder there could hold one that does.
func (p picker) pick(path string) (asFile, asFolder bool) {
	if !isWithin(path, p.path) {
		return false, isWithin(p.path, path)
	}
	if path != p.path && isScratch(filepath.Base(path)) || slices.ContainsFunc(p.own, func(own string) bool { return isWithin(path, own) }) {
		return false, false
	}
	asFile, asFolder = true, true
	if name, err := filepath.Rel(p.ignoreRoot, path); p.ignored != nil && err == nil {
		if ignored, _ := p.ignored.MatchesOrParentMatches(name); ignored {
			asFile, asFolder = false, p.ignored.Exclusions()
		}
	}
	if p.glob == "" || path == p.path {
		return asFile, asFolder
	}
	name := filepath.ToSlash(strings.TrimLeft(path[len(p.path):], string(filepath.Separator)))
	matches := doublestar.MatchUnvalidated(p.glob, name) || doublestar.MatchUnvalidated(p.glob+"/**", name)
	goesDeeper := strings.Contains(p.glob, "**") || strings.Count(name, "/") < strings.Count(p.glob, "/")
	return asFile && matches, asFolder && (matches || goesDeeper)
}
