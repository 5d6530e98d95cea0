package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const ellipsis = "…"

// terminalEscape matches control sequences such as colours, commands such as links, and the short escapes.
// One that was cut short in an XML file must not take the next tag with it.
var terminalEscape = regexp.MustCompile(`\x1b(?:\[[0-9:;?]*[A-Za-z]|\][^\x07\x1b\n<]*(?:\x07|\x1b\\)|\([0-B]|[78=cM])`)

// plain drops terminal escapes, and makes the rest printable.
func plain(text string) string {
	if strings.Contains(text, "\x1b") {
		text = terminalEscape.ReplaceAllString(text, "")
	}
	return printable(text)
}

// printable replaces what XML 1.0 forbids, and other control characters.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF:
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// shorten keeps at most the first most bytes, and marks the cut.
func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + ellipsis
}

// shortenFront keeps the last bytes instead.
func shortenFront(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return ellipsis + strings.ToValidUTF8(text[len(text)-most:], "")
}

// harmless masks again after cleaning, which can join the parts of a secret that a colour had split.
func harmless(text string, mask func(string) string) string { return mask(plain(mask(text))) }

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
