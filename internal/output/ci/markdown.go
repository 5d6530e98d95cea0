package ci

import (
	"fmt"
	"strings"
)

// code quotes untrusted text as a code span. Escaping would not do: GitHub makes links of
// addresses, @names and #numbers after it has read the escapes.
func code(text string, most int) string {
	text = oneLine(shorten(text, most))
	fence := backticksBeyond(text, 1)
	if strings.Contains(text, "`") || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// cell is code in a table. Parsers disagree on escaped bars after a backslash, so a look-alike stands in.
func cell(text string) string { return code(strings.ReplaceAll(text, "|", "¦"), mostName) }

// block quotes the first lines of untrusted text.
func block(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var quoted []string
	for _, line := range lines[:min(len(lines), mostLastLines)] {
		quoted = append(quoted, printable(shorten(line, mostLine)))
	}
	text := strings.Join(quoted, "\n")
	fence := backticksBeyond(text, 3)
	return fmt.Sprintf("%stext\n%s\n%s\n\n", fence, text, fence)
}

// backticksBeyond is a fence that nothing in text can close.
func backticksBeyond(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
