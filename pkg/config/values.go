package config

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
)

// Duration is written as a number of seconds, or with units as in 1m30s.
type Duration time.Duration

// UnmarshalJSON reads either form.
func (d *Duration) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if string(data) == "null" {
		return nil
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	parsed, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%.60s is not a duration such as 90 (seconds), 45s or 2m", data)
	}
	*d = Duration(parsed)
	return nil
}

// Partial is some of the fields of a T.
type Partial[T any] struct {
	Value T
	// JSON holds just the fields that were written, and so tells an empty one from an omitted one.
	JSON json.RawMessage
}

// YAMLShape says that a Partial is written like a T.
func (Partial[T]) YAMLShape() reflect.Type { return reflect.TypeFor[T]() }

// UnmarshalJSON sets both fields.
func (p *Partial[T]) UnmarshalJSON(data []byte) error {
	p.JSON = slices.Clone(data)
	return json.Unmarshal(data, &p.Value)
}

// Source is where a part of the config was written.
type Source struct {
	node *yamldoc.Node
	// required says that this is not the file that was loaded.
	required  bool
	templates map[textfile.Pos]bool
}

// Errorf makes an error that points at a key, such as "container.image". If that
// was not written, it points at the nearest key above it that was.
func (s Source) Errorf(key, format string, args ...any) error {
	return s.posOf(key).Errorf(format, args...)
}

// Position is the file and line of a key. The line is 0 if that is not known.
func (s Source) Position(key string) (file string, line int) {
	if pos := s.posOf(key); pos.File != nil {
		return pos.File.Name, pos.Line
	}
	return "", 0
}

// posOf reads dots as separators, except in the path that follows "files.".
func (s Source) posOf(key string) textfile.Pos {
	if target, isFile := strings.CutPrefix(key, "files."); isFile {
		return s.node.PosOf("files", target)
	}
	return s.node.PosOf(strings.Split(key, ".")...)
}

// Beside resolves a path, written at that key, from the folder of the file that holds the key.
func (s Source) Beside(key, path string) string {
	pos := s.posOf(key)
	if pos.File == nil || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dirOf(pos.File.Name), path)
}

// Resolve resolves a path of a build or manifest as Skaffold does: from the working
// directory in the config that was loaded, and from its own folder in a required one.
func (s Source) Resolve(key, path string) string {
	if !s.required || textfile.IsURL(path) {
		return path
	}
	return s.Beside(key, path)
}

func dirOf(file string) string {
	if textfile.IsURL(file) {
		return "."
	}
	return filepath.Dir(file)
}
