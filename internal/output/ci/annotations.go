package ci

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/result"
)

const (
	// mostAnnotations of one level are more than GitHub shows, and too few to flood the log.
	mostAnnotations = 50
	mostCause       = 1000
	mostEvidence    = 2000
	mostName        = 200
)

// annotation is a note that GitHub shows on the run's page, and beside a line of a file.
type annotation struct {
	title, message string
	file           string
	line, column   int
}

// Annotations are GitHub commands that mark where each failed or flaky task is written.
func Annotations(run result.Run, workspace string) string {
	var errs, warnings []annotation
	for _, task := range run.Tasks {
		note := func(what, message string) annotation {
			return annotation{title: shorten(task.Name, mostName) + ": " + what, message: message, file: task.Origin.File, line: task.Origin.Line}
		}
		switch {
		case task.Outcome.Bad():
			errs = append(errs, note(string(task.Outcome), explanation(task.Verdict)))
		case task.Outcome == result.Passed && task.Flaky:
			warnings = append(warnings, note("flaky", shorten(flakiness(task), mostCause)))
		}
		for _, left := range task.Leftovers {
			errs = append(errs, note("clean-up failed", shorten(fmt.Sprintf("%s: %s", left.Resource, left.Cause), mostCause)))
		}
		if len(task.Losses) > 0 {
			errs = append(errs, note("outputs lost", shorten(strings.Join(task.Losses, "\n"), mostCause)))
		}
	}
	if tested := run.Tested(); tested != nil {
		for _, warning := range tested.Warnings {
			warnings = append(warnings, annotation{title: "the application under test", message: shorten(warning, mostCause)})
		}
	}
	return commands("error", errs, workspace) + commands("warning", warnings, workspace)
}

func explanation(v result.Verdict) string {
	lines := []string{shorten(cause(v), mostCause)}
	if failures := caseLines(v.Cases); len(failures) > 0 {
		lines = append(lines, "Cases: "+v.Cases.Counts.String(), shorten(strings.Join(failures, "\n"), mostEvidence))
	}
	if d := v.Diagnosis; d != nil {
		if len(d.Evidence) > 0 {
			lines = append(lines, shorten(strings.Join(d.Evidence, "\n"), mostEvidence))
		}
		if d.Fix != "" {
			lines = append(lines, "Fix: "+shorten(d.Fix, mostCause))
		}
	}
	return strings.Join(lines, "\n")
}

// caseLines has a line for each of the first cases that did not pass, with the start of its message.
func caseLines(cases result.Cases) []string {
	const mostCases = 10
	var lines []string
	for _, failure := range cases.Failures[:min(len(cases.Failures), mostCases)] {
		lines = append(lines, shorten(strings.TrimSuffix(oneLine(failure.String()+": "+failure.Message), ":"), mostLine))
	}
	return lines
}

// ProblemAnnotations mark each problem that err holds. They are empty if it holds none.
func ProblemAnnotations(err error, workspace string, mask func(string) string) string {
	var notes []annotation
	for _, problem := range problemsIn(err) {
		note := annotation{title: "invalid configuration", message: shorten(mask(problem.Message), mostCause)}
		if at := problem.Pos; at.File != nil {
			note.file, note.line, note.column = at.File.Name, at.Line, at.Column
		}
		notes = append(notes, note)
	}
	return commands("error", notes, workspace)
}

func problemsIn(err error) (found []*textfile.Problem) {
	switch err := err.(type) { //nolint:errorlint // this walks the whole tree, where errors.As stops at the first match
	case nil:
	case *textfile.Problem:
		found = append(found, err)
	case textfile.Problems:
		for _, each := range err {
			if !textfile.IsPlaced(each) {
				each = &textfile.Problem{Message: each.Error()}
			}
			found = append(found, problemsIn(each)...)
		}
	case interface{ Unwrap() []error }:
		for _, each := range err.Unwrap() {
			found = append(found, problemsIn(each)...)
		}
	default:
		found = problemsIn(errors.Unwrap(err))
	}
	return found
}

func commands(level string, notes []annotation, workspace string) string {
	var b strings.Builder
	for _, note := range notes[:min(len(notes), mostAnnotations)] {
		fmt.Fprintf(&b, "::%s ", level)
		if file, found := inWorkspace(note.file, workspace); found {
			fmt.Fprintf(&b, "file=%s,", escapeProperty(file))
			if note.line > 0 {
				fmt.Fprintf(&b, "line=%d,", note.line)
			}
			if note.line > 0 && note.column > 0 {
				fmt.Fprintf(&b, "col=%d,", note.column)
			}
		}
		// The runner prints the message to the log, where its lines could be read again.
		fmt.Fprintf(&b, "title=%s::%s\n", escapeProperty(Defuse(oneLine(note.title))), escapeData(Defuse(printable(note.message))))
	}
	return b.String()
}

func escapeData(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text)
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeData(text))
}

// inWorkspace finds nothing for a URL, standard input or a file outside the checkout.
func inWorkspace(file, workspace string) (relative string, found bool) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, fileErr := realPath(file)
	workspace, workspaceErr := realPath(workspace)
	relative, err := filepath.Rel(workspace, file)
	return filepath.ToSlash(relative), errors.Join(fileErr, workspaceErr, err) == nil && filepath.IsLocal(relative)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
