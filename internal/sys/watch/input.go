// Package watch tells when the content of a pipeline's inputs has changed.
package watch

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Input is some files, which need not exist. It is comparable.
type Input struct {
	// path is absolute. It stands for a file, or for all under a folder.
	path string
	// glob, if set, picks among what is under it.
	glob string
	// ignore has the lines of a .dockerignore that lies in ignoreRoot.
	ignoreRoot, ignore string
	// These are set by Exactly, LessDroppings and AsGuess.
	isExact, lacksDroppings, isGuess bool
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

// Exactly also counts what only an image keeps: the whole mode, folders, and where links point.
func (in Input) Exactly() Input {
	in.isExact = true
	return in
}

// LessDroppings leaves out what git ignores, and the caches that tools leave beside the files that they read.
func (in Input) LessDroppings() Input {
	in.lacksDroppings = true
	return in
}

// Guess is for a folder that a test may read, and may also write to. A Change tells its paths from the others.
func Guess(folder string) Input { return Path(folder).LessDroppings().AsGuess() }

// AsGuess is for other files that the pipeline itself may write to.
func (in Input) AsGuess() Input {
	in.isGuess = true
	return in
}

func isWithin(inner, outer string) bool {
	return inner == outer || strings.HasPrefix(inner, strings.TrimSuffix(outer, string(filepath.Separator))+string(filepath.Separator))
}
