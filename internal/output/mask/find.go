package mask

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// leastPart is the shortest part of a secret that is hidden by itself. Less would hide lines such as "{".
	leastPart = 4
	// ellipsis marks where one of our own messages has cut a text short.
	ellipsis = "…"
)

// finder looks for the forms of some secrets. It never changes.
type finder struct {
	forms   []string
	loose   []looseForm
	windows windows
	// longest is the most that one match can cover.
	longest int
}

func newFinder(values []string) *finder {
	f := &finder{windows: windows{all: map[string]bool{}}}
	for _, value := range values {
		trimmed := strings.ToValidUTF8(strings.TrimSpace(value), "\ufffd")
		for _, form := range inBase64(value) {
			f.forms = append(f.forms, form)
			f.windows.add(form)
		}
		if form, ok := newLooseForm(trimmed); ok {
			f.loose = append(f.loose, form)
		}
		f.forms = append(f.forms, literalForms(trimmed)...)
		f.longest = max(f.longest, longestEscape*len(value))
	}
	f.forms = slices.Compact(slices.Sorted(slices.Values(f.forms)))
	return f
}

type stretch struct{ from, to int }

var (
	colours = regexp.MustCompile(`\x1b\[[0-9;:?]*[A-Za-z]`)
	// unseen is all that a terminal does not show: control sequences, also one that was cut short, commands such as
	// links, the short escapes, and control characters.
	unseen = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]?|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|` +
		`[\x00-\x08\x0b-\x1f\x7f]`)
)

func hasControl(text string) bool {
	for i := range len(text) {
		if b := text[i]; b < ' ' && b != '\t' && b != '\n' || b == 0x7f {
			return true
		}
	}
	return false
}

// find returns the stretches to hide, in order and apart from each other. A nil finder finds none.
func (f *finder) find(text string) []stretch {
	if f == nil {
		return nil
	}
	found := f.findPlain(text)
	if hasControl(text) {
		// Our own output drops the colours alone, and a terminal or a log viewer all the rest too.
		found = slices.Concat(found, f.findWithout(colours, text), f.findWithout(unseen, text))
	}
	return merge(found)
}

// findWithout finds the secrets that appear once the escapes are stripped, as when grep has coloured a part of one.
func (f *finder) findWithout(escapes *regexp.Regexp, text string) []stretch {
	found := f.findPlain(escapes.ReplaceAllString(text, ""))
	if len(found) == 0 {
		return nil
	}
	stripped := escapes.FindAllStringIndex(text, -1)
	inText := func(offset int) int {
		for _, at := range stripped {
			if at[0] > offset {
				break
			}
			offset += at[1] - at[0]
		}
		return offset
	}
	for i, s := range found {
		found[i] = stretch{inText(s.from), inText(s.to-1) + 1}
	}
	return found
}

func (f *finder) findPlain(text string) []stretch {
	found := f.windows.find(text)
	cuts := occurrences(text, ellipsis)
	for _, form := range f.forms {
		found = append(found, occurrences(text, form)...)
		for _, cut := range cuts {
			found = append(found, partsAround(cut, text, form)...)
		}
	}
	for _, form := range f.loose {
		if strings.Contains(text, form.clue) {
			for _, at := range form.pattern.FindAllStringIndex(text, -1) {
				found = append(found, stretch{at[0], at[1]})
			}
		}
	}
	return found
}

// occurrences includes those that overlap.
func occurrences(text, part string) (found []stretch) {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return found
		}
		from += at
		found = append(found, stretch{from, from + len(part)})
	}
}

// partsAround finds the start of a form before a cut, and its end after one.
func partsAround(cut stretch, text, form string) (found []stretch) {
	before, after := text[:cut.from], text[cut.to:]
	for length := min(len(form), len(before)); length >= leastPart; length-- {
		if strings.HasSuffix(before, form[:length]) {
			found = append(found, stretch{cut.from - length, cut.from})
			break
		}
	}
	for length := min(len(form), len(after)); length >= leastPart; length-- {
		if strings.HasPrefix(after, form[len(form)-length:]) {
			found = append(found, stretch{cut.to, cut.to + length})
			break
		}
	}
	// A long secret may have been cut at both ends.
	middle, _, isCutAgain := strings.Cut(after, ellipsis)
	if isCutAgain && len(middle) >= leastPart && strings.Contains(form, middle) {
		found = append(found, stretch{cut.to, cut.to + len(middle)})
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
