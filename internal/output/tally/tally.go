// Package tally counts how a run's tasks ended, the same way for every output.
package tally

import (
	"fmt"
	"strings"

	"github.com/verify/verify/pkg/result"
)

// Totals sums tasks up.
type Totals struct {
	// These count the tests and goals by outcome.
	Passed, Failed, Errors, Skipped, Cancelled int
	// Flaky counts those of Passed that did not pass every time.
	Flaky int
	// Cases counts those of the tests that yield any.
	Cases result.CaseCounts
	// Stages counts the supporting tasks that went wrong.
	Stages int
	// OutputsLost counts the tasks whose outputs were not all copied.
	OutputsLost int
	// Leftovers counts the resources that were not removed.
	Leftovers int
	// IsUntested says that the run was meant to have no tests.
	IsUntested bool
}

// Of counts the tasks of a run.
func Of(run result.Run) Totals {
	totals := Totals{IsUntested: run.IsUntested}
	for _, task := range run.Tasks {
		totals.Add(task)
	}
	return totals
}

// Add counts one more task.
func (t *Totals) Add(task result.Task) {
	t.Cases = t.Cases.Plus(task.Cases.Counts)
	t.Leftovers += len(task.Leftovers)
	if len(task.Losses) > 0 {
		t.OutputsLost++
	}
	if task.Role == result.Support {
		if task.Outcome.Bad() {
			t.Stages++
		}
		return
	}
	switch task.Outcome {
	case result.Passed:
		t.Passed++
		if task.Flaky {
			t.Flaky++
		}
	case result.Failed:
		t.Failed++
	case result.Skipped:
		t.Skipped++
	case result.Cancelled:
		t.Cancelled++
	case result.Error:
		t.Errors++
	case result.Untested:
		// Only a whole run has this outcome.
	}
}

// Bad counts the tasks of any role that went wrong themselves.
func (t Totals) Bad() int { return t.Failed + t.Errors + t.Stages }

// String reads like "3 passed (1 flaky), 2 failed".
func (t Totals) String() string {
	parts := []string{fmt.Sprintf("%d passed", t.Passed)}
	if t.Flaky > 0 {
		parts[0] += fmt.Sprintf(" (%d flaky)", t.Flaky)
	}
	stageWords := "in error around the tests"
	if t.IsUntested {
		parts[0], stageWords = "nothing was tested", "in error"
	}
	add := func(count int, words string) {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, words))
		}
	}
	add(t.Failed, "failed")
	add(t.Errors, "in error")
	add(t.Skipped, "skipped")
	add(t.Cancelled, "cancelled")
	add(t.Stages, stageWords)
	add(t.OutputsLost, "with outputs lost")
	add(t.Leftovers, "not cleaned up")
	if t.Cases.Total > 0 {
		return fmt.Sprintf("%s (cases: %s)", strings.Join(parts, ", "), t.Cases)
	}
	return strings.Join(parts, ", ")
}
