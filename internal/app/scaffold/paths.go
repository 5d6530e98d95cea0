package scaffold

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/textfile"
)

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// textOf is empty for a file that cannot be read.
func textOf(file string) string {
	read, err := textfile.Read(file)
	if err != nil {
		return ""
	}
	return read.Text
}

func within(file, dir string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// relative is for a file within dir.
func relative(file, dir string) string {
	if file == dir {
		return "."
	}
	return strings.TrimPrefix(file, dir+"/")
}

// upwardsFrom lists the folder and those above it, up to the project's.
func upwardsFrom(dir string) []string {
	folders := []string{dir}
	for dir != "." {
		dir = path.Dir(dir)
		folders = append(folders, dir)
	}
	return folders
}

// innermost finds the deepest of the folders that holds the file.
func innermost(file string, folders []string) (folder string, found bool) {
	for _, dir := range upwardsFrom(file) {
		if slices.Contains(folders, dir) {
			return dir, true
		}
	}
	return "", false
}

var notInWord = regexp.MustCompile(`[^a-z0-9]+`)

// wordsOf splits a name or a path at its punctuation.
func wordsOf(text string) []string {
	return strings.Fields(notInWord.ReplaceAllString(strings.ToLower(text), " "))
}

func hasWord(text string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(words, word) })
}

// nameFrom makes a name that Kubernetes takes for a Service, and Docker for an image.
func nameFrom(text string) string {
	const longest = 50
	name := strings.TrimLeft(strings.Join(wordsOf(text), "-"), "0123456789-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longest)], "-"), "app")
}

// nameOf names a thing after its folder.
func nameOf(dir string) string {
	absolute, _ := filepath.Abs(dir) // without it, the name falls back to "app"
	return nameFrom(filepath.Base(absolute))
}

// isAside reports whether a path lies in a folder that is beside the project's own code.
func isAside(file string) bool {
	asides := []string{"example", "examples", "sample", "samples", "doc", "docs", "hack", "contrib", "test", "tests", "e2e", "tools"}
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return slices.Contains(asides, name) })
}
