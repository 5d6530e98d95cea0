package result

import "testing"

func TestRunOutcome(t *testing.T) {
	task := func(role Role, outcome Outcome) Task { return Task{Role: role, Verdict: Verdict{Outcome: outcome}} }
	untidy := task(Test, Passed)
	untidy.Leftovers = []Leftover{{Cause: "forbidden"}}
	for name, c := range map[string]struct {
		tasks []Task
		want  Outcome
	}{
		"no task":                  {nil, Error},
		"no test":                  {[]Task{task(Support, Passed)}, Error},
		"all passed":               {[]Task{task(Support, Passed), task(Test, Passed)}, Passed},
		"a failure beats an error": {[]Task{task(Test, Error), task(Test, Failed)}, Failed},
		"failed support":           {[]Task{task(Support, Failed), task(Test, Passed)}, Error},
		"skipped":                  {[]Task{task(Test, Passed), task(Test, Skipped)}, Error},
		"cancelled":                {[]Task{task(Test, Passed), task(Test, Cancelled)}, Error},
		"no outcome":               {[]Task{task(Test, "")}, Error},
		"a leftover":               {[]Task{untidy}, Error},
	} {
		if got := (Run{Tasks: c.tasks}).Outcome(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
