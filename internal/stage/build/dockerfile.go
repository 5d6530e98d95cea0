package build

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	pathpkg "path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/moby/patternmatcher/ignorefile"

	"github.com/verify/verify/internal/sys/watch"
)

// dockerfile is what a Dockerfile reads. Where that is in any doubt, it is the whole context.
type dockerfile struct {
	// sources are paths or globs from the context.
	sources []string
	// bases are the images that it builds on or copies from.
	bases []string
	// unknowable says that it reads something that cannot be hashed, such as a URL.
	unknowable bool
}

var (
	commentLine  = regexp.MustCompile(`(?m)^[ \t]*#.*\n?`)
	continuation = regexp.MustCompile(`\\[ \t]*\n\s*`)
	fromFlag     = regexp.MustCompile(`[-,=]from=([^, ]+)`)
	puzzling     = regexp.MustCompile(`(?im)^#\s*escape\s*=|<<`)
)

func scanDockerfile(text string, buildArgs map[string]string) dockerfile {
	var d dockerfile
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if puzzling.MatchString(text) {
		d.sources = []string{"."}
	}
	args, stages := maps.Clone(buildArgs), []string{"scratch"}
	expand := func(text string) string {
		return os.Expand(text, func(variable string) string {
			variable, fallback, _ := strings.Cut(variable, ":-")
			_, known := args[variable]
			d.unknowable = d.unknowable || !known && fallback == "" || strings.Contains(fallback, "$")
			return cmp.Or(args[variable], fallback)
		})
	}
	addBase := func(name string) {
		name = expand(strings.Trim(name, `"'`))
		if !slices.Contains(stages, strings.ToLower(name)) && strings.Trim(name, "0123456789") != "" {
			d.bases = append(d.bases, name)
		}
	}
	for line := range strings.Lines(continuation.ReplaceAllString(commentLine.ReplaceAllString(text, ""), " ")) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		instruction, flags := strings.ToUpper(words[0]), ""
		for words = words[1:]; len(words) > 1 && strings.HasPrefix(words[0], "--"); words = words[1:] {
			flags += words[0] + " "
		}
		others := fromFlag.FindAllStringSubmatch(flags, -1)
		for _, other := range others {
			addBase(other[1])
		}
		switch {
		case instruction == "ARG" && len(stages) == 1:
			for _, word := range words {
				if name, value, _ := strings.Cut(word, "="); args[name] == "" {
					args[name] = expand(strings.Trim(value, `"'`))
				}
			}
		case instruction == "FROM":
			addBase(words[0])
			stages = append(stages, strings.ToLower(words[len(words)-1]+map[bool]string{true: " (unnamed)"}[len(words) < 3]))
		case instruction == "COPY" && len(others) > 0:
		case instruction == "COPY" || instruction == "ADD":
			d.addSources(words)
		case instruction == "ONBUILD", instruction == "RUN" && mountsContext(flags):
			d.sources = append(d.sources, ".")
		}
	}
	return d
}

func mountsContext(flags string) bool {
	return slices.ContainsFunc(strings.Fields(flags), func(flag string) bool {
		return strings.HasPrefix(flag, "--mount") && (!strings.Contains(flag, "type=") || strings.Contains(flag, "type=bind"))
	})
}

func (d *dockerfile) addSources(words []string) {
	var listed []string
	if json.Unmarshal([]byte(strings.Join(words, " ")), &listed) == nil && len(listed) > 0 {
		words = listed
	}
	for _, source := range words[:len(words)-1] {
		switch {
		case strings.Contains(source, "://") || strings.HasPrefix(source, "git@"):
			d.unknowable = true
		case strings.ContainsAny(source, `$"'\ `) || strings.Contains(source, "**") || strings.Contains(source, ".."):
			d.sources = append(d.sources, ".")
		default:
			d.sources = append(d.sources, source)
		}
	}
}

// hashContext adds the sources in dir that the Dockerfile at path does not ignore.
func hashContext(h *hasher, dir, path string, sources []string) error {
	h.reads(watch.Path(filepath.Join(dir, ".dockerignore")))
	ignore, err := readIgnoreFile(filepath.Join(dir, ".dockerignore"))
	if err != nil {
		return err
	}
	// Only BuildKit goes by a Dockerfile's own ignore file, so with one, neither list is certain.
	if _, err := os.Stat(path + ".dockerignore"); err == nil {
		ignore = nil
	}
	h.text(ignore...)
	if slices.Contains(sources, ".") {
		sources = []string{"."}
	}
	for _, source := range sources {
		glob := strings.TrimPrefix(pathpkg.Clean("/"+source), "/")
		if strings.ContainsAny(glob, "*?[") {
			h.reads(watch.Under(dir, glob).Less(dir, ignore...))
		}
		matches, err := fs.Glob(os.DirFS(dir), glob)
		if err != nil || len(matches) == 0 {
			matches = []string{source}
		}
		for _, match := range matches {
			if err := h.tree(dir, match, ignore); err != nil {
				return err
			}
		}
	}
	return errors.Join(h.file("Dockerfile", path), h.file("its ignore file", path+".dockerignore"))
}

func readIgnoreFile(path string) ([]string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ignorefile.ReadAll(file)
}
