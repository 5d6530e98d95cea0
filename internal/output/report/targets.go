package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

// Reports are for others to read, such as a CI agent that runs as another user.
const (
	fileMode   = 0o644
	folderMode = 0o755
)

// target is a report file.
type target struct {
	path string
	// signature starts every report of this kind, and so tells ours from other files.
	signature string
	render    func(io.Writer, *document) error
	// named says that the user gave this very path, with a report's ending, and so wants whatever is there replaced.
	named bool
}

// prepare clears all that it can even if it fails, so that no old report outlives a refused run.
func prepare(options Options) ([]target, error) {
	var (
		targets          []target
		dirErr, junitErr error
	)
	if options.Dir != "" {
		targets, dirErr = prepareFolder(options.Dir)
	}
	if file := options.JUnit; file != "" {
		junit := target{file, junitSignature, renderJUnit, strings.EqualFold(filepath.Ext(file), ".xml")}
		junitErr = prepareJUnit(junit, targets)
		targets = append(targets, junit)
	}
	return targets, errors.Join(dirErr, junitErr)
}

// prepareFolder clears before it tries writing, since a full disk refuses only the latter.
func prepareFolder(dir string) ([]target, error) {
	targets := []target{
		{filepath.Join(dir, "report.json"), jsonSignature, renderJSON, false},
		{filepath.Join(dir, "report.html"), htmlSignature, renderHTML, false},
		{filepath.Join(dir, "junit.xml"), junitSignature, renderJUnit, false},
	}
	var failures []error
	for _, t := range targets {
		failures = append(failures, t.clear())
	}
	if err := removeEarlierFolders(dir); err != nil {
		failures = append(failures, fmt.Errorf("cannot write reports to %s: %w", dir, err))
	}
	if err := makeWritable(dir); err != nil {
		return nil, fmt.Errorf("cannot write reports to %s: %w", dir, err)
	}
	return targets, errors.Join(failures...)
}

func prepareJUnit(junit target, others []target) error {
	file := junit.path
	if os.IsPathSeparator(file[len(file)-1]) {
		return junit.failure(errors.New("it is a folder"))
	}
	for _, other := range others {
		if other.signature != junitSignature && strings.EqualFold(filepath.Base(other.path), filepath.Base(file)) &&
			sameFolder(filepath.Dir(other.path), filepath.Dir(file)) {
			return junit.failure(errors.New("another report has that name"))
		}
	}
	clearErr := junit.clear()
	if err := makeWritable(filepath.Dir(file)); err != nil {
		return junit.failure(err)
	}
	return clearErr
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func makeFolders(dir string) error { return os.MkdirAll(dir, folderMode) }

// makeWritable tries writing, as permissions say nothing of read-only mounts.
func makeWritable(dir string) error {
	if err := makeFolders(dir); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, ".verify-probe-")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err // the probe's name would only puzzle
	} else if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// check fails if writing the report would destroy anything but an earlier one.
func (t target) check() error {
	info, err := os.Lstat(t.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
	case info.IsDir():
		err = errors.New("it is a folder")
	case !info.Mode().IsRegular():
		err = errors.New("it is a link or a special file")
	case info.Size() > 0 && !t.named:
		var start []byte
		if start, err = readStart(t.path, int64(len(t.signature))); err == nil && string(start) != t.signature {
			err = errors.New("a file that verify did not write is there; remove it, or choose another place")
		}
	}
	return t.failure(err)
}

func (t target) clear() error {
	if err := t.check(); err != nil {
		return err
	}
	err := os.Remove(t.path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// A read-only folder may still let its files be emptied.
	_ = os.Truncate(t.path, 0)
	return t.failure(err)
}

func (t target) write(doc *document) error {
	var content bytes.Buffer
	if err := errors.Join(t.render(&content, doc), makeFolders(filepath.Dir(t.path))); err != nil {
		return t.failure(err)
	}
	err := atomicwriter.WriteFile(t.path, content.Bytes(), fileMode)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // it names a temporary file
	}
	return t.failure(err)
}

func (t target) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the report %s: %w", t.path, err)
}

func readStart(file string, most int64) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	return io.ReadAll(io.LimitReader(f, most))
}
