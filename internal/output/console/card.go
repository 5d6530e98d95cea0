package console

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/verify/verify/pkg/result"
)

const labelWidth = 12

// look is how a summary is laid out. Its zero value is plain text.
type look struct {
	palette
	// width, unless 0, is a terminal's.
	width int
}

// card explains a task that went wrong, and is empty for any other. Its details end in a newline.
func (l look) card(task result.Task) (title, details string) {
	d := task.Diagnosis
	if d == nil || !task.Outcome.Bad() {
		return "", ""
	}
	title = l.in(red, strings.ToUpper(string(task.Outcome))) + " " + l.in(bold, task.Name)
	details = l.field("reason:", "", d.Cause) + l.field("cases:", "", caseLines(task.Cases)...)
	if task.ExitCode != nil {
		details += l.field("exit code:", "", fmt.Sprint(*task.ExitCode))
	}
	details += l.field("evidence:", "", d.Evidence...) + l.field("last lines:", "| ", task.LastLines...)
	if d.Fix != "" {
		details += l.field("fix:", "", d.Fix)
	}
	if l.width > 0 {
		title, details = l.in(red, "╭ ")+title, details+l.in(red, "╰")+"\n"
	}
	return title, details
}

func (l look) field(label, quote string, lines ...string) string {
	var b strings.Builder
	for _, line := range lines {
		edge, parts := "  ", []string{line}
		if l.width > 0 {
			edge, parts = l.in(red, "│ "), nil
			for own := range strings.SplitSeq(line, "\n") {
				parts = append(parts, strings.Split(ansi.Wrap(plain(own), max(l.width-labelWidth-len(quote)-3, 20), ""), "\n")...)
			}
		}
		for _, part := range parts {
			b.WriteString(edge + l.in(faint, fmt.Sprintf("%-*s%s", labelWidth, label, quote)) + part + "\n")
			label = ""
		}
	}
	return b.String()
}
