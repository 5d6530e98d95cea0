package mask

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const (
	// window is how much of a secret in base64 is hidden by itself, as where that is wrapped.
	window = 16
	// leastLetters keeps the loose form of a short secret from hiding much else.
	leastLetters = 8
	// longestEscape is that of one character, as in %F0%9F%99%82.
	longestEscape = 12
	// longestLoose keeps a whole file, as a Secret may hold, from becoming a huge pattern. Its lines are still found.
	longestLoose = 16 << 10
)

// literalForms are the value, its lines, and its commonest escapes.
func literalForms(value string) []string {
	quoted := strconv.Quote(value)
	forms := []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), strings.ReplaceAll(value, "$", "$$")}
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) >= leastPart {
			forms = append(forms, line)
		}
	}
	return forms
}

// inBase64 gives the characters that depend on the value alone, at each offset that it can have in a longer text.
func inBase64(value string) (forms []string) {
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), value...))
		if from, to := (offset*8+5)/6, (offset+len(value))*8/6; to-from >= 2*leastPart {
			forms = append(forms, encoded[from:to])
		}
	}
	return forms
}

// looseForm finds a value's letters and digits however what lies between them is escaped or folded.
type looseForm struct {
	// clue is in every match, and much quicker to look for.
	clue    string
	pattern *regexp.Regexp
}

var (
	word    = regexp.MustCompile(`[A-Za-z0-9]+`)
	escaped = `(?:\s+|[^A-Za-z0-9\s]\S{0,` + strconv.Itoa(longestEscape-1) + `}?)`
)

func newLooseForm(value string) (form looseForm, ok bool) {
	if len(value) > longestLoose {
		return form, false
	}
	var pattern strings.Builder
	words, letters := word.FindAllStringIndex(value, -1), 0
	for i, at := range words {
		if i > 0 {
			pattern.WriteString(strings.Repeat(escaped+"?", len([]rune(value[words[i-1][1]:at[0]]))-1) + escaped)
		}
		text := value[at[0]:at[1]]
		pattern.WriteString(text)
		letters += len(text)
		if len(text) > len(form.clue) {
			form.clue = text
		}
	}
	var err error
	form.pattern, err = regexp.Compile(pattern.String())
	return form, err == nil && len(words) > 1 && letters >= leastLetters
}

// windows holds every stretch of that length of some texts.
type windows struct {
	all map[string]bool
	// starts marks their first two bytes, which rules most places out at once.
	starts [1 << 16]bool
}

func (w *windows) add(text string) {
	for i := 0; i+window <= len(text); i++ {
		w.all[text[i:i+window]], w.starts[int(text[i])<<8|int(text[i+1])] = true, true
	}
}

func (w *windows) find(text string) (found []stretch) {
	for i := 0; len(w.all) > 0 && i+window <= len(text); i++ {
		if w.starts[int(text[i])<<8|int(text[i+1])] && w.all[text[i:i+window]] {
			found = append(found, stretch{i, i + window})
		}
	}
	return found
}
