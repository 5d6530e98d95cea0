package docker

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// wholeContext is the source that stands in wherever there is any doubt about what is read.
const wholeContext = "."

// dockerfile is what a Dockerfile reads.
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
	// unusualSyntax is another escape character, or a here-document. The scanner follows neither.
	unusualSyntax = regexp.MustCompile(`(?im)^#\s*escape\s*=|<<`)
)

// scanner reads a Dockerfile from the top.
type scanner struct {
	found dockerfile
	// args are the values that a FROM can use.
	args map[string]string
	// stageNames are in lower case.
	stageNames []string
	inStage    bool
}

func scanDockerfile(text string, buildArgs map[string]string) dockerfile {
	s := scanner{args: map[string]string{}}
	maps.Copy(s.args, buildArgs)

	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if unusualSyntax.MatchString(text) {
		s.addSource(wholeContext)
	}
	text = commentLine.ReplaceAllString(text, "")
	text = continuation.ReplaceAllString(text, " ")
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) >= 2 {
			s.instruction(strings.ToUpper(words[0]), words[1:])
		}
	}
	return s.found
}

func (s *scanner) instruction(name string, words []string) {
	var flags []string
	for len(words) > 1 && strings.HasPrefix(words[0], "--") {
		flags = append(flags, words[0])
		words = words[1:]
	}
	froms := fromFlag.FindAllStringSubmatch(strings.Join(flags, " "), -1)
	for _, from := range froms {
		s.addBase(from[1])
	}

	switch {
	case name == "ARG" && !s.inStage:
		s.declareArgs(words)
	case name == "FROM":
		s.beginStage(words)
	case name == "ADD", name == "COPY" && len(froms) == 0:
		s.addCopied(words)
	case name == "ONBUILD", name == "RUN" && slices.ContainsFunc(flags, isBindMount):
		s.addSource(wholeContext)
	}
}

func isBindMount(flag string) bool {
	hasDefaultType := !strings.Contains(flag, "type=")
	return strings.HasPrefix(flag, "--mount") && (hasDefaultType || strings.Contains(flag, "type=bind"))
}

func (s *scanner) declareArgs(words []string) {
	for _, word := range words {
		name, fallback, _ := strings.Cut(word, "=")
		if s.args[name] == "" {
			s.args[name] = s.expand(fallback)
		}
	}
}

// beginStage reads IMAGE, or IMAGE AS NAME.
func (s *scanner) beginStage(words []string) {
	s.addBase(words[0])
	s.inStage = true
	if len(words) >= 3 {
		s.stageNames = append(s.stageNames, strings.ToLower(words[len(words)-1]))
	}
}

// expand unquotes a word, and fills $NAME and ${NAME:-FALLBACK} in.
func (s *scanner) expand(word string) string {
	return os.Expand(strings.Trim(word, `"'`), func(expression string) string {
		name, fallback, _ := strings.Cut(expression, ":-")
		value, isKnown := s.args[name]
		if !isKnown && fallback == "" || strings.Contains(fallback, "$") {
			s.found.unknowable = true
		}
		return cmp.Or(value, fallback)
	})
}

func (s *scanner) addBase(word string) {
	name := s.expand(word)
	isStageNumber := strings.Trim(name, "0123456789") == ""
	if isStageNumber || strings.EqualFold(name, "scratch") || slices.Contains(s.stageNames, strings.ToLower(name)) {
		return
	}
	s.found.bases = append(s.found.bases, name)
}

func (s *scanner) addSource(source string) { s.found.sources = append(s.found.sources, source) }

// addCopied reads the arguments of COPY or ADD, which may be a JSON list. The last is the destination.
func (s *scanner) addCopied(words []string) {
	var listed []string
	if err := json.Unmarshal([]byte(strings.Join(words, " ")), &listed); err == nil && len(listed) > 0 {
		words = listed
	}
	for _, source := range words[:len(words)-1] {
		switch {
		case strings.Contains(source, "://") || strings.HasPrefix(source, "git@"):
			s.found.unknowable = true
		case strings.ContainsAny(source, `$"'\ `) || strings.Contains(source, "**") || strings.Contains(source, ".."):
			s.addSource(wholeContext)
		default:
			s.addSource(source)
		}
	}
}
