// Package mask hides the values of secrets in all that a run says.
package mask

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	stars = "***"
	// leastPart is the shortest part of a secret that is hidden by itself. Less would hide lines such as "{".
	leastPart = 4
	ellipsis  = "…"
)

// Masker knows the secrets. Its zero value hides nothing.
type Masker struct {
	forms   []string
	longest int
	// folded finds the secrets that YAML has broken over lines.
	folded []*regexp.Regexp
}

// New makes a Masker for those values as they are, line by line, quoted, URL-escaped and in base64.
func New(values ...string) Masker {
	var m Masker
	for _, value := range values {
		trimmed := strings.ToValidUTF8(strings.TrimSpace(value), "\ufffd")
		if trimmed == "" {
			continue
		}
		inJSON, _ := json.Marshal(trimmed) // any string can be
		inGo := strconv.Quote(trimmed)
		m.forms = append(m.forms, trimmed, string(inJSON[1:len(inJSON)-1]), inGo[1:len(inGo)-1], strings.ReplaceAll(trimmed, "'", "''"),
			url.QueryEscape(trimmed), url.PathEscape(trimmed))
		for line := range strings.Lines(trimmed) {
			if line = strings.TrimSpace(line); len(line) >= leastPart {
				m.forms = append(m.forms, line)
			}
		}
		m.forms = append(m.forms, inBase64(value)...)
		if words := strings.Fields(regexp.QuoteMeta(trimmed)); len(words) > 1 {
			m.folded = append(m.folded, regexp.MustCompile(strings.Join(words, `\s+`)))
		}
	}
	slices.Sort(m.forms)
	for _, form := range m.forms {
		m.longest = max(m.longest, len(form))
	}
	m.forms = slices.Compact(m.forms)
	return m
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

type stretch struct{ from, to int }

// find returns the stretches to hide, in order and apart from each other.
func (m Masker) find(text string) []stretch {
	var found []stretch
	shortened, wasCut := strings.CutSuffix(text, ellipsis)
	for _, form := range m.forms {
		for from := 0; ; from++ {
			at := strings.Index(text[from:], form)
			if from += at; at < 0 {
				break
			}
			found = append(found, stretch{from, from + len(form)})
		}
		for length := min(len(form), len(shortened)); wasCut && length >= leastPart; length-- {
			if strings.HasSuffix(shortened, form[:length]) {
				found = append(found, stretch{len(shortened) - length, len(shortened)})
				break
			}
		}
	}
	if strings.Contains(text, "\n") {
		for _, pattern := range m.folded {
			for _, at := range pattern.FindAllStringIndex(text, -1) {
				found = append(found, stretch{at[0], at[1]})
			}
		}
	}
	return merge(found)
}

func merge(found []stretch) []stretch {
	slices.SortFunc(found, func(a, b stretch) int { return a.from - b.from })
	merged := found[:0]
	for _, s := range found {
		if last := len(merged) - 1; last >= 0 && s.from < merged[last].to {
			merged[last].to = max(merged[last].to, s.to)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// Text hides the secrets in a text.
func (m Masker) Text(text string) string {
	found := m.find(text)
	if len(found) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, s := range found {
		b.WriteString(text[done:s.from] + stars)
		done = s.to
	}
	return b.String() + text[done:]
}

// Writer hides the secrets that lie within one write.
func (m Masker) Writer(out io.Writer) io.Writer { return writer{m, out} }

type writer struct {
	masker Masker
	out    io.Writer
}

func (w writer) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.out, w.masker.Text(string(data)))
	return len(data), err
}
