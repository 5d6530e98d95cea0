package helm

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/home"
)

// valueArgs are in the order in which they override each other.
func (r reader) valueArgs() (args []string) {
	e := r.entry
	for i, file := range e.ValuesFiles {
		args = append(args, "--values", r.valuesPath(fmt.Sprint("valuesFiles.", i), file))
	}
	for _, key := range slices.Sorted(maps.Keys(e.SetValues)) {
		args = append(args, "--set", assignment(key, e.SetValues[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(e.SetFiles)) {
		args = append(args, "--set-file", assignment(key, filepath.ToSlash(r.valuesPath("setFiles", e.SetFiles[key]))))
	}
	for _, key := range slices.Sorted(maps.Keys(e.SetValueTemplates)) {
		// "{{.IMAGE_TAG}}@{{.IMAGE_DIGEST}}" has no digest for an image that was not pushed.
		value := strings.TrimSuffix(r.expand("setValueTemplates", e.SetValueTemplates[key]), "@")
		args = append(args, "--set", assignment(r.expand("setValueTemplates", key), value))
	}
	for _, key := range slices.Sorted(maps.Keys(r.options.Setters)) {
		args = append(args, "--set", assignment(key, r.options.Setters[key]))
	}
	return args
}

var escapeOrComma = regexp.MustCompile(`(?s)\\.|,`)

// assignment keeps Helm from ending the value at a comma. Helm's own escapes, and its lists such as {a,b}, keep their meaning.
func assignment(key, value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return key + "=" + value
	}
	return key + "=" + escapeOrComma.ReplaceAllStringFunc(value, func(match string) string {
		if match == "," {
			return `\,`
		}
		return match
	})
}

func (r reader) valuesPath(key, text string) string {
	path := r.path(key, text)
	if r.entry.UseHelmSecrets || strings.HasPrefix(path, secretsScheme) {
		r.files.secret = append(r.files.secret, strings.TrimPrefix(path, secretsScheme))
	}
	return path
}

// path resolves that of a chart or of values, and notes it as an input.
func (r reader) path(key, text string) string {
	path := r.expand(key, text)
	if local, isEncrypted := strings.CutPrefix(path, secretsScheme); isEncrypted && !strings.Contains(local, "://") {
		return secretsScheme + r.localPath(key, local)
	}
	// Helm or one of its plugins fetches a URL.
	if strings.Contains(path, "://") {
		return path
	}
	return r.localPath(key, path)
}

func (r reader) localPath(key, written string) string {
	expanded, err := home.Expand(written)
	if err != nil {
		r.refuse(key, "%v", err)
		return written
	}
	path := r.module.Resolve(r.entry.Key, expanded)
	if template.In(path) {
		return path // its variables do not exist yet
	}
	_, err = os.Stat(path)
	if err != nil && !r.options.HooksComeFirst {
		r.refuse(key, "there is no %s", path)
	}
	r.files.local = append(r.files.local, path)
	return path
}
