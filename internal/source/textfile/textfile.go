// Package textfile reads text as editors and shells save it, and reports
// problems at a line and column.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// File is text in UTF-8 with LF line ends and no byte order mark.
type File struct {
	Name string
	Text string
}

// Read reads the file at path.
func Read(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, cannotRead(path, err)
	}
	defer func() { _ = file.Close() }()
	return ReadFrom(path, file)
}

// ReadFrom reads a file's content from r.
func ReadFrom(name string, r io.Reader) (*File, error) {
	data, err := readLimited(name, r)
	if err != nil {
		return nil, err
	}
	if order, ok := utf16Order(data); ok {
		if data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return nil, cannotRead(name, err)
		}
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	file := &File{Name: name, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}
	for offset, r := range file.Text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(file.Text[offset:], "\ufffd") {
			return nil, file.At(offset).Errorf("byte 0x%02x is not UTF-8 text; save the file as UTF-8", file.Text[offset])
		}
	}
	return file, nil
}

// ReadBytes reads a file that need not be text, within the same limit.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, cannotRead(path, err)
	}
	defer func() { _ = file.Close() }()
	return readLimited(path, file)
}

func readLimited(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, cannotRead(name, err)
	}
	return data, CheckSize(name, len(data))
}

func cannotRead(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

// utf16Order recognises UTF-16 by its mark, or by the zero half of a first ASCII character.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case len(data) < 2:
		return unicode.BigEndian, false
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	default:
		return unicode.BigEndian, bytes.HasPrefix(data, []byte{0xfe, 0xff}) || data[0] == 0 && data[1] != 0
	}
}

// At is the position of a byte offset.
func (f *File) At(offset int) Pos {
	return Pos{File: f, Line: 1, Column: 1}.Advance(f.Text[:min(offset, len(f.Text))])
}

// Line is the line with that number, without its end.
func (f *File) Line(number int) string {
	for line := range strings.Lines(f.Text) {
		number--
		if number == 0 {
			return strings.TrimSuffix(line, "\n")
		}
	}
	return ""
}
