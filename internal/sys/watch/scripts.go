package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var scriptExtensions = []string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1"}

// Scripts finds the scripts that a command names, from its folder. Any other file that it names might be one that it writes.
func Scripts(dir string, command ...string) []Input {
	var inputs []Input
	for word := range strings.FieldsSeq(strings.Join(command, " ")) {
		word = strings.Trim(word, `"';`)
		path := filepath.Join(dir, word)
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		isTheProgram := word == command[0] && info.Mode()&0o100 != 0
		if isTheProgram || slices.Contains(scriptExtensions, filepath.Ext(word)) {
			inputs = append(inputs, Path(path))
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
