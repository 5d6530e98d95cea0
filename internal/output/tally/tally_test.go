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
	every := []result.Outcome{result.Passed, result.Failed, result.Error, result.Skipped, result.Cancelled}
	for _, c := range []struct {
		name  string
		tasks []result.Task
		want  string
		bad   int
	}{
		{"nothing", nil, "0 passed", 0},
		{"tests", ended(result.Test, every...), "1 passed, 1 failed, 1 in error, 1 skipped, 1 cancelled", 2},
		{"goals count as tests do", ended(result.Goal, result.Passed, result.Error), "1 passed, 1 in error", 1},
		{"stages count only if they went wrong", ended(result.Support, every...), "0 passed, 2 in error around the tests", 2},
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
