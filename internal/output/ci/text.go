package ci

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/verify/verify/pkg/result"
)

var controlSequence = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)

// printable drops colours, and replaces invalid UTF-8 and every control character but tab and newline.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return ' '
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return utf8.RuneError
		}
		return r
	}, controlSequence.ReplaceAllString(text, ""))
}

func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", " ") }

// shorten keeps about the first most bytes.
func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// cause says why a verdict is not a pass.
func cause(v result.Verdict) string {
	if v.Diagnosis == nil {
		return string(v.Outcome)
	}
	return v.Diagnosis.Cause
}

// flakiness says what went wrong before a flaky task passed.
func flakiness(task result.Task) string {
	const text = "passed after an attempt that did not"
	for _, attempt := range task.Attempts {
		if attempt.Retried {
			return fmt.Sprintf("%s (%s: %s)", text, attempt.Label(), cause(attempt.Verdict))
		}
	}
	return text
}
