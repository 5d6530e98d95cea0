// Package tally counts how a run's tasks ended, the same way for every output.
package tally

import (
	"cmp"
	"slices"

	"github.com/verify/verify/pkg/result"
)

// otherStage stands for a task that names none, such as the one that reports a bug.
const otherStage result.Stage = "run"

// Totals sums tasks up.
type Totals struct {
	// These count the tests by outcome.
	Passed, Failed, Errors, Skipped, Cancelled int
	// Flaky counts those of Passed that did not pass every time.
	Flaky int
	// Cases counts those of the tests that yield any.
	Cases result.CaseCounts
	// Stages counts the other tasks that went wrong.
	Stages int
	// FailedStages names the stages of those, each once.
	FailedStages []result.Stage
	// Goals counts the tasks of that role, and Effects what they have done.
	Goals   int
	Effects result.Effects
	// goalStage is that of the last goal.
	goalStage result.Stage
	// isUnfinished says that a goal was skipped or cancelled.
	isUnfinished bool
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
	if task.Role == result.Goal {
		t.addGoal(task)
	}
	if task.Role != result.Test {
		if task.Outcome.Bad() {
			t.addFailedStage(cmp.Or(task.Stage, otherStage))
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

func (t *Totals) addGoal(task result.Task) {
	t.Goals++
	t.goalStage = task.Stage
	t.Effects.Add(task.Effects)
	t.isUnfinished = t.isUnfinished || task.Outcome == result.Skipped || task.Outcome == result.Cancelled
}

func (t *Totals) addFailedStage(stage result.Stage) {
	t.Stages++
	if !slices.Contains(t.FailedStages, stage) {
		t.FailedStages = append(t.FailedStages, stage)
	}
}

// HasRunNoTest reports whether a stage has failed before any test came to a verdict.
func (t Totals) HasRunNoTest() bool { return t.Stages > 0 && t.Passed+t.Failed+t.Errors == 0 }

// Bad counts the tasks of any role that went wrong themselves.
func (t Totals) Bad() int { return t.Failed + t.Errors + t.Stages }
