package watch

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var scriptExtensions = []string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1"}

var (
	redirection = regexp.MustCompile(`>\s*("[^"]*"|'[^']*'|[^\s;&|()"']+)`)
	// Quotes may be nested, as in sh -c "'my script'", so each kind is looked for by itself.
	wordPatterns = []*regexp.Regexp{
		regexp.MustCompile(`"([^"]+)"`),
		regexp.MustCompile(`'([^']+)'`),
		regexp.MustCompile("((?:\\\\ |[^\\s;&|()<>='\"`])+)"),
	}
	// leadingVariable is taken for the command's folder, as in $PWD/build.sh.
	leadingVariable = regexp.MustCompile(`^(\$\{?\w+\}?)?/`)
)

// NamedFile is a file that a command names.
type NamedFile struct {
	// Word is how the command spells it.
	Word, Path string
	IsScript   bool
}

// NamedFiles finds the files that a command, or a shell line in it, names from its folder or from one that it changes to.
// It runs no shell, so it may find too many. What the output is redirected to is left out.
func NamedFiles(dir string, command ...string) []NamedFile {
	var files []NamedFile
	folders := []string{dir}
	previous := ""
	for _, word := range wordsOf(command) {
		for _, path := range placesOf(word, folders) {
			info, err := os.Stat(path)
			isKnown := slices.ContainsFunc(files, func(file NamedFile) bool { return file.Path == path })
			if err != nil || isKnown {
				continue
			}
			if info.IsDir() && previous == "cd" {
				folders = append(folders, path)
			}
			// Elsewhere on the machine, only scripts are likely to be the project's.
			isScript := isScript(path, info)
			if info.Mode().IsRegular() && (isScript || path != word || isWithin(path, absolute(dir))) {
				files = append(files, NamedFile{Word: word, Path: path, IsScript: isScript})
			}
		}
		previous = word
	}
	return files
}

func wordsOf(command []string) []string {
	words := slices.Clone(command)
	for _, argument := range command {
		line := redirection.ReplaceAllString(argument, " ")
		for _, pattern := range wordPatterns {
			for _, match := range pattern.FindAllStringSubmatch(line, -1) {
				words = append(words, strings.ReplaceAll(match[1], `\ `, " "))
			}
		}
	}
	return words
}

// placesOf lists the paths that a word may stand for.
func placesOf(word string, folders []string) []string {
	var paths []string
	if filepath.IsAbs(word) {
		paths = append(paths, filepath.Clean(word))
	}
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, leadingVariable.ReplaceAllString(word, "")))
	}
	return paths
}

// isScript goes by the name, or by the first line of a file that can be run.
func isScript(path string, info os.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return false
	}
	if slices.Contains(scriptExtensions, filepath.Ext(path)) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, 2)
	_, _ = file.Read(start) // a shorter file is no script
	return string(start) == "#!" && info.Mode()&0o100 != 0
}

// Scripts finds the scripts that a command names, and its program. Any other file that it names might be one that it writes.
func Scripts(dir string, command ...string) []Input {
	var inputs []Input
	for _, file := range NamedFiles(dir, command...) {
		if file.IsScript || file.Word == command[0] {
			inputs = append(inputs, Path(file.Path))
		}
	}
	return inputs
}

// Paths is Path for several files.
func Paths(files ...string) []Input {
	inputs := make([]Input, len(files))
	for i, file := range files {
		inputs[i] = Path(file)
	}
	return inputs
}
