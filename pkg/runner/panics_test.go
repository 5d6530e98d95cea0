package runner_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

func wantInternalError(t *testing.T, task result.Task) {
	t.Helper()
	if task.Outcome != result.Error || !task.IsInternalError() || !strings.Contains(task.Diagnosis.Evidence[0], "panics_test.go") {
		t.Errorf("%s ended as %s with %+v, want an internal error with its stack", task.Name, task.Outcome, task.Diagnosis)
	}
}

// deferring is a test that passes, having registered the removals.
func deferring(removals ...func(context.Context) error) runner.Task {
	return runner.Task{Name: "test", Role: result.Test, Run: func(_ context.Context, scope *runner.Scope) result.Verdict {
		for _, remove := range removals {
			scope.Defer(result.Resource{Kind: "Thing"}, remove)
		}
		return result.Verdict{Outcome: result.Passed}
	}}
}

func TestARemovalThatPanicsIsALeftoverAndTheOthersStillRun(t *testing.T) {
	removed := 0
	remove := func(context.Context) error { removed++; return nil }
	task := deferring(remove, func(context.Context) error { panic("boom") }, remove)
	run, err := runner.Run(t.Context(), []runner.Task{task}, runner.Options{})
	if err != nil || removed != 2 || run.Outcome() != result.Error {
		t.Fatalf("removed %d, outcome %s, error %v", removed, run.Outcome(), err)
	}
	if left := run.Tasks[0].Leftovers; len(left) != 1 || left[0].Cause != "internal error: boom" {
		t.Errorf("leftovers: %+v", left)
	}
	wantInternalError(t, run.Tasks[1])
}

func TestAnAdoptedRemovalReturnsItsPanic(t *testing.T) {
	var adopted runner.Removal
	options := runner.Options{Adopt: func(removal runner.Removal) bool { adopted = removal; return true }}
	if _, err := runner.Run(t.Context(), []runner.Task{deferring(func(context.Context) error { panic("boom") })}, options); err != nil {
		t.Fatal(err)
	}
	if err := adopted.Remove(t.Context()); safe.As(err) == nil {
		t.Errorf("got %v", err)
	}
}

func TestASinkThatPanicsCostsThePassButNotTheCleanUp(t *testing.T) {
	for _, kind := range []result.Kind{
		result.RunStarted, result.TaskStarted, result.AttemptEnded, result.TaskEnded, result.Released, result.RunEnded,
	} {
		t.Run(string(kind), func(t *testing.T) {
			var removed, notified atomic.Int32
			remove := func(context.Context) error { removed.Add(1); return nil }
			teardown := deferring(remove, remove)
			teardown.Name, teardown.Needs, teardown.Finally = "teardown", []string{"test"}, true
			ctx := safe.WithHandler(t.Context(), func(*safe.Panic) { notified.Add(1) })
			run, err := runner.Run(ctx, []runner.Task{deferring(), teardown}, runner.Options{Sink: func(event result.Event) {
				if event.Kind == kind {
					panic("boom")
				}
			}})
			if err != nil || removed.Load() != 2 || notified.Load() == 0 || run.Outcome() != result.Error {
				t.Fatalf("removed %d, notified %d, outcome %s, error %v", removed.Load(), notified.Load(), run.Outcome(), err)
			}
			wantInternalError(t, run.Tasks[2])
		})
	}
}

func TestAPanicIsNotRetriedIntoAPass(t *testing.T) {
	var attempts atomic.Int32
	task := runner.Task{Name: "test", Role: result.Test, Shards: 2, Retries: 2}
	task.Run = func(context.Context, *runner.Scope) result.Verdict {
		if attempts.Add(1) == 1 {
			panic("boom")
		}
		return result.Verdict{Outcome: result.Passed}
	}
	run, err := runner.Run(t.Context(), []runner.Task{task}, runner.Options{})
	if err != nil || attempts.Load() != 2 {
		t.Fatalf("%d attempts, error %v", attempts.Load(), err)
	}
	wantInternalError(t, run.Tasks[0])
}

func TestFinallyTasksRunAfterTheSchedulerHasPanicked(t *testing.T) {
	removed := false
	teardown := deferring(func(context.Context) error { removed = true; return nil })
	teardown.Name, teardown.Needs, teardown.Finally = "teardown", []string{"test"}, true
	run := runner.RunWithBrokenScheduler(t.Context(), []runner.Task{teardown, deferring()})
	if !removed || run.Tasks[0].Outcome != result.Passed || run.Tasks[1].Outcome != result.Cancelled || !run.HadInternalError() {
		t.Errorf("removed: %t, tasks: %+v", removed, run.Tasks)
	}
}
