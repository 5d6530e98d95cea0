// Package mask hides the values of secrets in all that a run says.
package mask

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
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
	loose   []looseForm
	windows *windows
	// longest is the most that one match can cover.
	longest int
}

// New makes a Masker for those values as they are, line by line, escaped, and in base64.
func New(values ...string) (m Masker) {
	for _, value := range values {
		trimmed := strings.ToValidUTF8(strings.TrimSpace(value), "\ufffd")
		if trimmed == "" {
			continue
		}
		if m.windows == nil {
			m.windows = &windows{all: map[string]bool{}}
		}
		for _, form := range inBase64(value) {
			m.forms = append(m.forms, form)
			m.windows.add(form)
		}
		if form, ok := newLooseForm(trimmed); ok {
			m.loose = append(m.loose, form)
		}
		m.forms, m.longest = append(m.forms, literalForms(trimmed)...), max(m.longest, longestEscape*len(value))
	}
	m.forms = slices.Compact(slices.Sorted(slices.Values(m.forms)))
	return m
}

type stretch struct{ from, to int }

// find returns the stretches to hide, in order and apart from each other.
func (m Masker) find(text string) []stretch {
	if len(m.forms) == 0 {
		return nil
	}
	found := m.findPlain(text)
	if strings.Contains(text, "\x1b[") {
		found = append(found, m.findAcrossColours(text)...)
	}
	return merge(found)
}

var colour = regexp.MustCompile(`\x1b\[[0-9;:?]*[A-Za-z]`)

// findAcrossColours is for a secret that a tool such as grep has coloured in part.
func (m Masker) findAcrossColours(text string) []stretch {
	colours := colour.FindAllStringIndex(text, -1)
	inText := func(offset int) int {
		for _, at := range colours {
			if at[0] > offset {
				break
			}
			offset += at[1] - at[0]
		}
		return offset
	}
	found := m.findPlain(colour.ReplaceAllString(text, ""))
	for i, s := range found {
		found[i] = stretch{inText(s.from), inText(s.to-1) + 1}
	}
	return found
}

func (m Masker) findPlain(text string) []stretch {
	found := m.windows.find(text)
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
	for _, form := range m.loose {
		if strings.Contains(text, form.clue) {
			for _, at := range form.pattern.FindAllStringIndex(text, -1) {
				found = append(found, stretch{at[0], at[1]})
			}
		}
	}
	return found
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

// Switch is a Writer whose secrets can change. It hides none at first.
type Switch struct {
	Out    io.Writer
	masker atomic.Pointer[Masker]
}

// Use replaces the secrets.
func (s *Switch) Use(m Masker) { s.masker.Store(&m) }

func (s *Switch) Write(data []byte) (int, error) {
	return cmp.Or(s.masker.Load(), &Masker{}).Writer(s.Out).Write(data)
}
