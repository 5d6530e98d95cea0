package report

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/verify/verify/pkg/result"
)

const (
	mostOpenFiles = 64
	bufferSize    = 32 << 10
)

// fileSet is the logs and attachments of one folder.
type fileSet struct {
	names namespace
	files map[fileKey]*file
}

type fileKey struct {
	kind             result.Kind
	source, instance string
}

// file is appended to. It may be closed between any two writes, to make room for another.
type file struct {
	task string
	// path is empty if it could not be created.
	path     string
	broken   bool
	lastUsed int64
	handle   *os.File
	buffer   *bufio.Writer
}

// paths lists the files of one kind that exist.
func (set *fileSet) paths(kind result.Kind) []string {
	paths := []string{}
	for key, f := range set.files {
		if key.kind == kind && f.path != "" {
			paths = append(paths, f.path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (s *store) appendLog(set *fileSet, e result.Event) {
	s.appendEvent(set, e, func() (string, fileName, error) {
		dir, err := s.attemptFolder(e.Task, e.Try)
		return dir, logName(e.Source, e.Instance), err
	})
}

func (s *store) attach(set *fileSet, e result.Event) {
	s.appendEvent(set, asAttachment(e), func() (string, fileName, error) {
		dir, err := s.attemptFolder(e.Task, e.Try)
		return dir, attachmentName(e.Source), err
	})
}

func (s *store) attachToApplication(name string, e result.Event) {
	s.appendEvent(&s.applicationFiles, asAttachment(e), func() (string, fileName, error) {
		dir, err := s.subfolder(&s.application, "")
		return dir, attachmentName(name), err
	})
}

// asAttachment lets Source alone name the file, and keeps a whole document from gaining an empty line.
func asAttachment(e result.Event) result.Event {
	e.Instance, e.Partial = "", e.Partial || strings.HasSuffix(e.Text, "\n")
	return e
}

// appendEvent calls place only for the first event of a file.
func (s *store) appendEvent(set *fileSet, e result.Event, place func() (dir string, name fileName, err error)) {
	if !s.keepsLogs() {
		return
	}
	if set.files == nil {
		set.names, set.files = namespace{}, map[fileKey]*file{}
	}
	key := fileKey{e.Kind, e.Source, e.Instance}
	f := set.files[key]
	if f == nil {
		f = &file{task: e.Task}
		set.files[key] = f
		dir, name, err := place()
		if err == nil {
			err = s.openFile(f, path.Join(dir, set.names.take(name)), os.O_CREATE|os.O_EXCL)
		}
		s.note(f, err)
	} else if f.handle == nil && !f.broken {
		s.note(f, s.openFile(f, f.path, os.O_APPEND))
	}
	if f.broken {
		return
	}
	s.clock++
	f.lastUsed = s.clock
	_, err := f.buffer.WriteString(e.Text)
	if err == nil && !e.Partial {
		err = f.buffer.WriteByte('\n')
	}
	s.note(f, err)
}

func (s *store) note(f *file, err error) {
	f.broken = f.broken || err != nil
	s.remember(err)
}

func (s *store) openFile(f *file, relative string, flags int) error {
	var buffer *bufio.Writer
	if len(s.open) < mostOpenFiles {
		buffer = bufio.NewWriterSize(nil, bufferSize)
	} else {
		idlest := slices.MinFunc(s.open, func(a, b *file) int { return cmp.Compare(a.lastUsed, b.lastUsed) })
		buffer = idlest.buffer
		s.closeIf(func(open *file) bool { return open == idlest })
	}
	handle, err := os.OpenFile(s.onDisk(relative), os.O_WRONLY|flags, fileMode)
	if err != nil {
		return err
	}
	buffer.Reset(handle)
	f.path, f.handle, f.buffer = relative, handle, buffer
	s.open = append(s.open, f)
	return nil
}

func (s *store) closeSet(set *fileSet) {
	for _, f := range set.files {
		s.closeIf(func(open *file) bool { return open == f })
	}
}

func (s *store) closeTask(task string) { s.closeIf(func(f *file) bool { return f.task == task }) }

func (s *store) closeAll() { s.closeIf(func(*file) bool { return true }) }

func (s *store) closeIf(done func(*file) bool) {
	s.open = slices.DeleteFunc(s.open, func(f *file) bool {
		if !done(f) {
			return false
		}
		s.note(f, errors.Join(f.buffer.Flush(), f.handle.Close()))
		f.handle, f.buffer = nil, nil
		return true
	})
}
