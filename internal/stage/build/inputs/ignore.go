package inputs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/patternmatcher/ignorefile"
)

// IgnoreFile is the name of the file that lists what a context leaves out.
const IgnoreFile = ".dockerignore"

// Ignored lists the patterns of a context's .dockerignore, if it has one.
func Ignored(dir string) ([]string, error) {
	file, err := os.Open(filepath.Join(dir, IgnoreFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ignorefile.ReadAll(file)
}
