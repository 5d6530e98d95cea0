package ci

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/output/tally"
	"github.com/verify/verify/pkg/result"
)

// GitHub drops the summary of a step that exceeds 1 MiB, and a step may hold several runs.
const (
	fileLimit     = 1 << 20
	detailsBudget = 96 << 10
	testedBudget  = 32 << 10
	tableBudget   = 96 << 10
	mostLastLines = 20
	mostLine      = 300
)

// AppendSummary adds a run to the Markdown file that GITHUB_STEP_SUMMARY names.
func AppendSummary(path string, run result.Run, stopped bool) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		text := headline(run, stopped)
		whole := text + details(run) + table(run) + tested(run.Tested())
		if info, statErr := file.Stat(); statErr != nil || info.Size()+int64(len(whole)) < fileLimit-detailsBudget {
			text = whole
		}
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	return nil
}

// PrepareRetraction is called before AppendSummary. It returns what replaces the appended text by that of a stopped run.
func PrepareRetraction(path string, run result.Run) (retract func()) {
	var sizeBefore int64
	if info, err := os.Stat(path); err == nil {
		sizeBefore = info.Size()
	}
	return func() {
		// The command has its error already.
		_ = os.Truncate(path, sizeBefore)
		_ = AppendSummary(path, run, true)
	}
}

func headline(run result.Run, stopped bool) string {
	verdict := string(run.Outcome())
	if stopped {
		verdict = "stopped"
	}
	return fmt.Sprintf("\n## verify: %s\n\n%s in %s\n\n", verdict, tally.Of(run), clock(run.Duration))
}

func details(run result.Run) string {
	var parts []string
	for _, task := range run.Tasks {
		if task.Outcome.Bad() {
			parts = append(parts, failure(task))
		}
	}
	for _, task := range run.Tasks {
		for _, left := range task.Leftovers {
			parts = append(parts, heading("clean-up failed", task)+field("Resource", left.Resource.String())+field("Cause", left.Cause)+field("Remove", left.Resource.Remove))
		}
		if len(task.Losses) > 0 {
			parts = append(parts, heading("outputs lost", task)+block(task.Losses))
		}
	}
	return within(detailsBudget, parts, "problems")
}

func failure(task result.Task) string {
	d := cmp.Or(task.Diagnosis, &result.Diagnosis{})
	lastLines := task.LastLines[max(len(task.LastLines)-mostLastLines, 0):]
	text := heading(string(task.Outcome), task) + field("Cause", d.Cause)
	if failures := caseLines(task.Cases); len(failures) > 0 {
		text += fmt.Sprintf("**Cases:** %s\n\n%s", task.Cases.Counts, block(failures))
	}
	text += block(d.Evidence) + field("Fix", d.Fix)
	if len(lastLines) > 0 {
		text += "**Last lines:**\n\n" + block(lastLines)
	}
	return text
}

func heading(what string, task result.Task) string {
	return fmt.Sprintf("### %s: %s\n\n", code(task.Name, mostName), what)
}

func field(label, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("**%s:** %s\n\n", label, code(text, mostCause))
}

// table starts with what did not pass, so that only passes are cut off.
func table(run result.Run) string {
	var troubled, passed []string
	for _, task := range run.Tasks {
		if task.Role == result.Support && (task.Outcome == result.Passed || task.Started.IsZero()) {
			continue
		}
		took, note := "-", ""
		if !task.Started.IsZero() {
			took = clock(task.Duration)
		}
		switch {
		case task.Flaky:
			note = "flaky"
		case task.Diagnosis != nil:
			note = cell(task.Diagnosis.Code)
		case task.Cases.Counts.Total > 0:
			note = "cases: " + task.Cases.Counts.String()
		}
		row := fmt.Sprintf("| %s | %s | %s | %s |\n", task.Outcome, cell(task.Name), took, note)
		if task.Outcome == result.Passed && !task.Flaky {
			passed = append(passed, row)
		} else {
			troubled = append(troubled, row)
		}
	}
	if len(troubled)+len(passed) == 0 {
		return ""
	}
	return "| Outcome | Name | Time | Note |\n|---|---|--:|---|\n" + within(tableBudget, slices.Concat(troubled, passed), "rows")
}

// tested says what the tests ran against. t may be nil.
func tested(t *result.Tested) string {
	if t == nil {
		return ""
	}
	var parts []string
	for _, warning := range t.Warnings {
		parts = append(parts, "- **Warning:** "+code(warning, mostCause)+"\n")
	}
	for _, what := range t.Unchecked {
		parts = append(parts, "- **Not checked:** "+code(what, mostCause)+"\n")
	}
	for _, workload := range t.Workloads {
		images := code(strings.Join(workload.ShortImages(), ", "), mostCause)
		parts = append(parts, fmt.Sprintf("- %s, %s: %s\n", code(workload.String(), mostName), workload.Counts(), images))
	}
	return "\n### What was tested\n\n" + within(testedBudget, parts, "lines")
}

// within joins as many parts as fit, and counts the rest.
func within(budget int, parts []string, plural string) string {
	var b strings.Builder
	for i, part := range parts {
		if b.Len()+len(part) > budget {
			fmt.Fprintf(&b, "\n%d more %s are left out.\n\n", len(parts)-i, plural)
			break
		}
		b.WriteString(part)
	}
	return b.String()
}

func clock(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
