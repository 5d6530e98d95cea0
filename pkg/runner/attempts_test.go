package runner_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/testkit/proptest"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// scripted gives each attempt the outcome that its Try maps to, and otherwise a pass.
func scripted(task runner.Task, outcomes map[string]result.Outcome) runner.Task {
	task.Name, task.Role = "t", result.Test
	task.Run = func(_ context.Context, s *runner.Scope) result.Verdict {
		if outcome, found := outcomes[s.Try.Label()]; found {
			return result.Verdict{Outcome: outcome, Diagnosis: &result.Diagnosis{Cause: "boom"}}
		}
		return result.Verdict{Outcome: result.Passed}
	}
	return task
}

func describe(task result.Task) string {
	text := fmt.Sprintf("%s flaky=%t attempts=%d", task.Outcome, task.Flaky, len(task.Attempts))
	if task.Diagnosis != nil {
		text += " " + task.Diagnosis.Cause
	}
	return text
}

func TestAttemptsComeToOneVerdict(t *testing.T) {
	type outcomes = map[string]result.Outcome
	for want, c := range map[string]struct {
		task     runner.Task
		options  runner.Options
		outcomes outcomes
	}{
		"passed flaky=false attempts=1":      {task: runner.Task{Retries: 2}},
		"passed flaky=true attempts=3":       {task: runner.Task{Retries: 2}, outcomes: outcomes{"attempt 1": result.Failed, "attempt 2": result.Error}},
		"failed flaky=false attempts=2 boom": {task: runner.Task{Retries: 1}, outcomes: outcomes{"attempt 1": result.Failed, "attempt 2": result.Error}},
		"passed flaky=true attempts=4":       {task: runner.Task{Shards: 3, Retries: 1}, outcomes: outcomes{"shard 1, attempt 1": result.Failed}},
		"failed flaky=true attempts=2 it passed only after an attempt that did not, and --fail-on-flaky is set": {
			task: runner.Task{Retries: 1}, options: runner.Options{FailOnFlaky: true}, outcomes: outcomes{"attempt 1": result.Failed},
		},
		"failed flaky=false attempts=3 2 of 3 shards did not pass; shard 2: boom": {
			task: runner.Task{Shards: 3}, outcomes: outcomes{"shard 0": result.Error, "shard 2": result.Failed},
		},
		"failed flaky=true attempts=4 1 of 4 repeats did not pass; repeat 2: boom": {task: runner.Task{Repeats: 4}, outcomes: outcomes{"repeat 2": result.Failed}},
		"failed flaky=true attempts=2 1 of 2 repeats did not pass; repeat 2: boom": {
			task: runner.Task{Repeats: 4}, options: runner.Options{FailFast: true}, outcomes: outcomes{"repeat 2": result.Failed},
		},
	} {
		run, err := runner.Run(t.Context(), []runner.Task{scripted(c.task, c.outcomes)}, c.options)
		if got := describe(run.Tasks[0]); err != nil || got != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func TestAPassTakesAPassOfEveryShardAndRepeat(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		task := runner.Task{
			Name: "t", Role: result.Test,
			Shards: rapid.IntRange(0, 3).Draw(t, "shards"), Repeats: rapid.IntRange(0, 3).Draw(t, "repeats"), Retries: rapid.IntRange(0, 2).Draw(t, "retries"),
		}
		draws := rapid.SliceOfN(rapid.SampledFrom([]result.Outcome{
			result.Passed, result.Passed, result.Passed, result.Passed, result.Failed, result.Error, result.Cancelled, "",
		}), 27, 27).Draw(t, "outcomes")
		stopAt := rapid.IntRange(0, 20).Draw(t, "stopAt")
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		var mu sync.Mutex
		calls, passes := 0, 0
		task.Run = func(context.Context, *runner.Scope) result.Verdict {
			mu.Lock()
			defer mu.Unlock()
			outcome := draws[calls]
			if calls++; calls == stopAt {
				stop()
			}
			if outcome == result.Passed {
				passes++
			}
			return result.Verdict{Outcome: outcome}
		}
		run, _ := runner.Run(ctx, []runner.Task{task}, runner.Options{FailFast: rapid.Bool().Draw(t, "failFast")})
		if wanted := max(task.Shards, 1) * max(task.Repeats, 1); (run.Outcome() == result.Passed) != (passes == wanted) {
			t.Fatalf("%s after %d of %d passes", run.Outcome(), passes, wanted)
		}
	})
}

func TestTestsTakeTurnsInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nap := func(context.Context, *runner.Scope) { time.Sleep(time.Second) }
		tasks := []runner.Task{task("a", result.Passed, nap, "e"), task("b", result.Failed, nap), task("c", result.Passed, nap, "b")}
		for _, name := range []string{"d", "e", "f", "g"} {
			tasks = append(tasks, task(name, result.Passed, nap))
		}
		run, _ := runner.Run(t.Context(), tasks, runner.Options{Parallel: 1})
		ran := slices.DeleteFunc(run.Tasks, func(task result.Task) bool { return task.Started.IsZero() })
		slices.SortFunc(ran, func(a, b result.Task) int { return a.Started.Compare(b.Started) })
		var order []string
		for _, task := range ran {
			order = append(order, fmt.Sprint(task.Name, "+", task.Queued))
		}
		if got := strings.Join(order, " "); got != "b+0s d+1s e+2s a+0s f+4s g+5s" || run.Duration != 6*time.Second {
			t.Errorf("got %s in %s", got, run.Duration)
		}
	})
}

func TestTheTimeoutFailsOnlyWhatIsRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hangs := func(phase result.Phase) func(context.Context, *runner.Scope) {
			return func(ctx context.Context, s *runner.Scope) { s.Emit.Enter(phase); <-ctx.Done() }
		}
		run, _ := runner.Run(t.Context(), []runner.Task{
			task("running", result.Cancelled, hangs(result.Running)), task("pulling", result.Cancelled, hangs(result.Pulling)), task("queued", result.Passed, nil),
		}, runner.Options{Timeout: time.Minute, Parallel: 2})
		for i, want := range []result.Outcome{result.Failed, result.Error, result.Cancelled} {
			if got := run.Tasks[i]; got.Outcome != want || got.Diagnosis.Code != "run-timeout" {
				t.Errorf("%s: got %s, want %s", got.Name, describe(got), want)
			}
		}
		if spans := run.Tasks[0].Attempts[0].Spans; len(spans) != 1 || spans[0].Duration != time.Minute {
			t.Errorf("got the spans %v", spans)
		}
	})
}
