package check

import (
	"context"
	"errors"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/watch"
)

// Files reads the manifests that a test names. Their text is a template.
type Files struct {
	test   executor.Test
	expand template.Expander
	// Inputs are the files that have been asked for.
	Inputs []watch.Input
}

// NewFiles is for one pass over the test's files.
func NewFiles(test executor.Test) *Files { return &Files{test: test, expand: test.Templates()} }

// Reader is manifest.Read, or one of its kind.
type Reader func(ctx context.Context, pattern string, edit func(string) (string, error)) ([]manifest.Object, error)

// Read reads the file, folder or glob that is written at a key. It leaves out what waits for a variable, and finds nothing only then.
func (f *Files) Read(ctx context.Context, read Reader, key, path string, isLiteral bool) ([]manifest.Object, error) {
	if f.test.IsUnfinished(path) {
		return nil, nil
	}
	path = f.test.Beside(key, path)
	f.Inputs = append(f.Inputs, watch.Glob(path))
	isUnfinished := false
	edit := func(text string) (string, error) {
		expanded, err := f.expand(text)
		if f.test.IsUnfinished(expanded) {
			isUnfinished = true
			return "", err
		}
		return expanded, err
	}
	if isLiteral {
		edit = nil
	}
	found, err := read(ctx, path, edit)
	if err == nil && len(found) == 0 && !isUnfinished {
		err = errors.New("there is no object in it")
	}
	if err != nil && !textfile.IsPlaced(err) {
		return nil, f.test.Errorf(key, "%v", err)
	}
	return found, err
}
