package inputs

import (
	"errors"
	"io/fs"
	"os"

	"github.com/moby/patternmatcher/ignorefile"
)

// IgnoreFile is the name of the file that lists what a context leaves out.
const IgnoreFile = ".dockerignore"

// Ignored lists the patterns of an ignore file, if it exists.
func Ignored(path string) ([]string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ignorefile.ReadAll(file)
}
