package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/pkg/result"
)

const (
	junitSignature = xml.Header + "<!-- Written by verify. -->\n"

	testsSuite = "verify"
	// runSuite holds whatever is not a test, but counts towards the run's outcome.
	runSuite = "verify.run"

	longestSystemOut = 64 << 10
)

func renderJUnit(w io.Writer, doc *document) error {
	if _, err := io.WriteString(w, junitSignature); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(junitOf(doc)); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func junitOf(doc *document) *junitRoot {
	root := &junitRoot{Name: testsSuite}
	// The JUnit schema allows no zone.
	root.Time, root.Timestamp = seconds(doc.Duration), cmp.Or(doc.Started, time.Now()).UTC().Format("2006-01-02T15:04:05")
	var tests, others []junitCase
	for _, task := range doc.Tasks {
		switch {
		case task.Role == result.Test:
			tests = append(tests, taskCase(testsSuite, task))
		case task.Role == result.Goal, task.Outcome.Bad(), task.Outcome != result.Passed && !task.Started.IsZero():
			others = append(others, taskCase(runSuite, task))
		}
		others = append(others, aftermathCases(task)...)
	}
	others = append(others, endingCases(doc)...)
	red := func(c junitCase) bool { return c.Failure != nil || c.Error != nil }
	if doc.Outcome == result.Untested {
		others = append(others, newCase(runSuite, "run", 0, result.Skipped, junitCause{Message: "nothing was tested: the config has no tests"}))
	} else if doc.Outcome != result.Passed && !slices.ContainsFunc(tests, red) && !slices.ContainsFunc(others, red) {
		others = append(others, errorCase("run", "not-passed", "the run did not pass: no test ran, or not every task did", ""))
	}
	root.add(testsSuite, doc.Duration, tests)
	root.add(runSuite, totalTime(others), others)
	for _, task := range doc.Tasks {
		for _, file := range task.caseFiles() {
			addMerged(root, task.Name, file)
		}
	}
	return root
}

func taskCase(class string, task *taskEntry) junitCase {
	outcome := task.Outcome
	switch {
	case result.Verdict{Outcome: outcome, Diagnosis: task.Diagnosis}.StoppedByFailFast():
		outcome = result.Skipped
	case outcome == result.Failed && task.Role != result.Test:
		outcome = result.Error
	}
	c := newCase(class, task.Name, task.Duration, outcome, causeOf(task.verdict))
	if outcome == result.Passed && task.Flaky {
		c.Flakes = flakes(task)
	}
	c.Output = newText(systemOut(task))
	return c
}

func causeOf(v verdict) junitCause {
	d := cmp.Or(v.Diagnosis, &result.Diagnosis{})
	cause := junitCause{Message: cmp.Or(d.Cause, string(v.Outcome)), Type: cmp.Or(d.Code, string(v.Outcome))}
	// GitLab shows the body alone, so that repeats the message.
	parts := []string{cause.Message}
	section := func(title string, lines ...string) {
		if text := strings.Join(lines, "\n"); text != "" {
			parts = append(parts, title+":\n"+text)
		}
	}
	if v.ExitCode != nil {
		parts = append(parts, fmt.Sprint("Exit code: ", *v.ExitCode))
	}
	section("Evidence", d.Evidence...)
	section("Last lines", v.LastLines...)
	section("Fix", d.Fix)
	cause.Body = strings.Join(parts, "\n\n")
	return cause
}

func flakes(task *taskEntry) (found []junitFlake) {
	for _, attempt := range task.Attempts {
		if attempt.Retried {
			cause := causeOf(attempt.verdict)
			found = append(found, junitFlake{
				Message: plain(joinNonEmpty(": ", attempt.Label(), cause.Message)), Type: plain(cause.Type),
				Trace: newText(cause.Body), Output: newText(attempt.Tail),
			})
		}
	}
	if len(found) == 0 {
		const text = "it passed after a failure within one attempt"
		return []junitFlake{{Message: text, Type: "flaky", Trace: newText(text)}}
	}
	return found
}

// systemOut puts what did not pass last, where a cut spares it.
func systemOut(task *taskEntry) string {
	var passed, others strings.Builder
	for _, attempt := range task.Attempts {
		if attempt.Tail == "" || attempt.Retried && task.Outcome == result.Passed {
			continue
		}
		b := &others
		if attempt.Outcome == result.Passed {
			b = &passed
		}
		if len(task.Attempts) > 1 {
			fmt.Fprintf(b, "--- %s: %s ---\n", attempt.Label(), attempt.Outcome)
		}
		b.WriteString(attempt.Tail)
	}
	return shortenFront(passed.String()+others.String(), longestSystemOut)
}

func errorCase(name, code, message, body string) junitCase {
	return newCase(runSuite, name, 0, result.Error, junitCause{message, code, joinNonEmpty("\n\n", message, body)})
}

func aftermathCases(task *taskEntry) (cases []junitCase) {
	for _, left := range task.Leftovers {
		var remove string
		if left.Resource.Remove != "" {
			remove = "Remove it with:\n" + left.Resource.Remove
		}
		cases = append(cases, errorCase(fmt.Sprintf("%s: clean-up of %s", task.Name, left.Resource), "leftover", left.Cause, remove))
	}
	if len(task.Losses) > 0 {
		cases = append(cases, errorCase(task.Name+": outputs", "outputs-lost", task.Losses[0], strings.Join(task.Losses[1:], "\n")))
	}
	return cases
}

func endingCases(doc *document) (cases []junitCase) {
	if doc.Error != "" {
		first, rest, _ := strings.Cut(doc.Error, "\n")
		cases = append(cases, errorCase("start", "not-started", first, rest))
	}
	if doc.Stopped != "" {
		cases = append(cases, errorCase("run", "stopped", "stopped by "+doc.Stopped, ""))
	}
	if doc.WriteError != "" {
		cases = append(cases, errorCase("reports", "write-failed", doc.WriteError, ""))
	}
	return cases
}

func addMerged(root *junitRoot, task string, file mergedFile) {
	owner := task
	if which := (result.Try{Shard: file.Try.Shard, Repeat: file.Try.Repeat}).Label(); which != "" {
		owner += " (" + which + ")"
	}
	if file.Problem != "" {
		root.add(owner, 0, []junitCase{newCase(task, file.Path, 0, result.Skipped, junitCause{Message: "not merged: " + file.Problem})})
	}
	for _, suite := range file.Suites {
		cases := make([]junitCase, len(suite.Cases))
		for i, c := range suite.Cases {
			cases[i] = newCase(cmp.Or(c.Class, suite.Name, task), c.Name, c.Duration, c.Outcome, junitCause{c.Message, c.Type, c.Details})
			cases[i].Output = newText(c.Output)
		}
		root.add(joinNonEmpty(" / ", owner, suite.Name), totalTime(cases), cases)
	}
}

func totalTime(cases []junitCase) (total time.Duration) {
	for _, c := range cases {
		total += time.Duration(c.Time)
	}
	return total
}
