package console

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/verify/verify/internal/output/ci"
)

var (
	colourSequence = regexp.MustCompile(`\x1b\[[0-9;:]*m`)
	// colourOrControl also matches each character that could move the cursor or hide text, and the erasure with which grep ends a colour.
	colourOrControl = regexp.MustCompile(colourSequence.String() + `(\x1b\[K)?|[\x00-\x08\x0a-\x1f\x7f-\x9f]`)
)

func isControl(r rune) bool { return r != '\t' && unicode.IsControl(r) }

// cleanLine lets a line of untrusted text keep its colours, but command neither a terminal nor a CI system.
func cleanLine(line string) string {
	if strings.ContainsFunc(line, isControl) {
		line = colourOrControl.ReplaceAllStringFunc(line, func(match string) string {
			switch {
			case len(match) > 2:
				return strings.TrimSuffix(match, "\x1b[K")
			case match[0] < ' ':
				return string('␀' + rune(match[0]))
			}
			return "\ufffd"
		})
	}
	return ci.Defuse(line)
}

// Clean is cleanLine for each line of a text.
func Clean(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = cleanLine(line)
	}
	return strings.Join(lines, "\n")
}
