package console

import (
	"fmt"
	"strings"

	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/pkg/result"
)

// A card shows this much of a test's cases. The reports have the rest.
const (
	mostCases     = 10
	mostCaseLines = 6
	mostCaseWidth = 300
)

// caseLines are empty unless a case did not pass.
func caseLines(cases result.Cases) []string {
	if cases.Counts.Bad() == 0 {
		return nil
	}
	shown := []string{cases.Counts.String()}
	for _, failure := range cases.Failures[:min(len(cases.Failures), mostCases)] {
		shown = append(shown, fmt.Sprintf("%s: %s", failure.Outcome, plain(failure.String())))
		message := strings.FieldsFunc(failure.Message, func(r rune) bool { return r == '\n' })
		if len(message) > mostCaseLines {
			message = append(message[:mostCaseLines], "…")
		}
		for _, line := range message {
			shown = append(shown, "  | "+lines.Shorten(line, mostCaseWidth))
		}
	}
	if len(cases.Failures) > mostCases {
		shown = append(shown, "and more, which --report-dir and --junit keep")
	}
	return shown
}
