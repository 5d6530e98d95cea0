package console

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/verify/verify/pkg/result"
)

// colour is a code of the terminal's own palette, which suits its background.
type colour string

const (
	bold, faint              colour = "1", "2"
	red, green, yellow, cyan colour = "31", "32", "33", "36"
)

// palette is true if there may be colour.
type palette bool

func (p palette) in(c colour, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + ansi.ResetStyle
}

func colourOf(outcome result.Outcome) colour {
	switch {
	case outcome == result.Passed:
		return green
	case outcome.Bad():
		return red
	}
	return yellow
}

// plain is a line of untrusted text with a known width.
func plain(line string) string {
	return strings.ReplaceAll(ansi.Strip(cleanLine(strings.ToValidUTF8(line, ""))), "\t", " ")
}
