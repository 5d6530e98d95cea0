package tally_test

import (
	"testing"

	"github.com/verify/verify/internal/output/tally"
	"github.com/verify/verify/pkg/result"
)

func TestTotals(t *testing.T) {
	ended := func(role result.Role, outcomes ...result.Outcome) (tasks []result.Task) {
		for _, outcome := range outcomes {
			tasks = append(tasks, result.Task{Role: role, Verdict: result.Verdict{Outcome: outcome}})
		}
		return tasks
	}
	broken := func(stage result.Stage) result.Task {
		return result.Task{Role: result.Support, Stage: stage, Verdict: result.Verdict{Outcome: result.Error}}
	}
	goal := func(stage result.Stage, outcome result.Outcome, effects result.Effects) result.Task {
		return result.Task{Role: result.Goal, Stage: stage, Verdict: result.Verdict{Outcome: outcome, Effects: effects}}
	}
	built := goal(result.BuildStage, result.Passed, result.Effects{ImagesBuilt: 1})
	every := []result.Outcome{result.Passed, result.Failed, result.Error, result.Skipped, result.Cancelled}
	for _, c := range []struct {
		name  string
		tasks []result.Task
		want  string
		bad   int
	}{
		{"nothing", nil, "0 passed", 0},
		{"tests", ended(result.Test, every...), "1 passed, 1 failed, 1 in error, 1 skipped, 1 cancelled", 2},
		{"a stage that names none", ended(result.Support, every...), "run failed", 2},
		{
			"a stage before the tests", append(ended(result.Test, result.Skipped), broken(result.DeployStage), broken(result.DeployStage)),
			"deploy failed; 1 test not run", 2,
		},
		{
			"a stage after them", append(ended(result.Test, result.Passed, result.Skipped), broken(result.TeardownStage)),
			"teardown failed; 1 passed, 1 skipped", 1,
		},
		{
			"builds",
			[]result.Task{built, built, goal(result.BuildStage, result.Passed, result.Effects{ImagesUpToDate: 1})},
			"2 images built, 1 image up to date", 0,
		},
		{"builds and their checks", append(ended(result.Test, result.Passed, result.Failed), built), "1 image built, 1 test passed, 1 failed", 1},
		{"a build that fails", []result.Task{built, goal(result.BuildStage, result.Error, result.Effects{})}, "build failed; 1 image built", 1},
		{
			"a deploy after a failed build",
			[]result.Task{broken(result.BuildStage), goal(result.DeployStage, result.Skipped, result.Effects{})},
			"build failed", 1,
		},
		{
			"a deploy that is stopped",
			[]result.Task{goal(result.DeployStage, result.Cancelled, result.Effects{ObjectsDeployed: 2})},
			"deploy cancelled; 2 objects deployed", 0,
		},
		{
			"a delete",
			[]result.Task{goal(result.DeleteStage, result.Passed, result.Effects{ObjectsDeleted: 1, ReleasesDeleted: 2, Spared: 1})},
			"1 object deleted, 2 Helm releases uninstalled, 1 left in place", 0,
		},
		{"a second delete", []result.Task{goal(result.DeleteStage, result.Passed, result.Effects{})}, "nothing to delete", 0},
		{"an unknown outcome is no pass", ended(result.Test, ""), "0 passed", 0},
		{"only a test that passed counts as flaky", []result.Task{
			{Role: result.Test, Verdict: result.Verdict{Outcome: result.Passed, Flaky: true}},
			{Role: result.Test, Verdict: result.Verdict{Outcome: result.Failed, Flaky: true}},
			{Role: result.Support, Verdict: result.Verdict{Outcome: result.Passed, Flaky: true}},
		}, "1 passed (1 flaky), 1 failed", 1},
		{"losses count by task and leftovers by resource", []result.Task{
			{Role: result.Test, Verdict: result.Verdict{Outcome: result.Passed, Losses: []string{"a", "b"}}},
			{Role: result.Support, Verdict: result.Verdict{Outcome: result.Passed, Leftovers: make([]result.Leftover, 2)}},
		}, "1 passed, 1 with outputs lost, 2 not cleaned up", 0},
	} {
		totals := tally.Of(result.Run{Tasks: c.tasks})
		if totals.String() != c.want || totals.Bad() != c.bad {
			t.Errorf("%s: got %q with %d bad, want %q with %d", c.name, totals, totals.Bad(), c.want, c.bad)
		}
	}
}
