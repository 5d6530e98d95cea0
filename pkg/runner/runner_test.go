package runner_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func task(name string, outcome result.Outcome, work func(context.Context, *runner.Scope), needs ...string) runner.Task {
	return runner.Task{Name: name, Role: result.Test, Needs: needs, Run: func(ctx context.Context, s *runner.Scope) result.Verdict {
		if work != nil {
			work(ctx, s)
		}
		return result.Verdict{Outcome: outcome}
	}}
}

func wantOutcomes(ctx context.Context, t *testing.T, tasks []runner.Task, want ...result.Outcome) result.Run {
	t.Helper()
	run, err := runner.Run(ctx, tasks, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []result.Outcome
	for _, task := range run.Tasks {
		got = append(got, task.Outcome)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("outcomes (-want +got):\n%s", diff)
	}
	return run
}

func TestIndependentTasksOverlap(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	meet := func(context.Context, *runner.Scope) { both.Done(); both.Wait() }
	wantOutcomes(t.Context(), t, []runner.Task{task("a", result.Passed, meet), task("b", result.Passed, meet)},
		result.Passed, result.Passed)
}

func TestNeedsOrderAndSkip(t *testing.T) {
	var order []string
	note := func(name string) func(context.Context, *runner.Scope) {
		return func(context.Context, *runner.Scope) { order = append(order, name) }
	}
	wantOutcomes(t.Context(), t, []runner.Task{
		task("d", result.Passed, note("d"), "c"), task("c", result.Passed, note("c"), "a", "b"),
		task("b", result.Failed, note("b"), "a"), task("a", result.Passed, note("a")),
	}, result.Skipped, result.Skipped, result.Failed, result.Passed)
	if got := strings.Join(order, ""); got != "ab" {
		t.Errorf("ran %q, want ab", got)
	}
}

func TestRemovalsRunInReverseAfterCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var removed []string
	setUp := func(_ context.Context, scope *runner.Scope) {
		for _, name := range []string{"first", "stuck", "last"} {
			scope.Defer(result.Resource{Name: name}, func(ctx context.Context) error {
				if name == "stuck" {
					return errors.New("in use")
				}
				removed = append(removed, name)
				return ctx.Err()
			})
		}
		cancel()
	}
	run := wantOutcomes(ctx, t, []runner.Task{task("a", result.Passed, setUp), task("b", result.Passed, nil, "a")},
		result.Passed, result.Cancelled)
	if got := strings.Join(removed, " "); got != "last first" {
		t.Errorf("removed %q", got)
	}
	want := []result.Leftover{{Resource: result.Resource{Name: "stuck"}, Cause: "in use"}}
	if diff := cmp.Diff(want, run.Tasks[0].Leftovers); diff != "" {
		t.Error(diff)
	}
}

func TestAPanicIsAnError(t *testing.T) {
	crash := func(context.Context, *runner.Scope) { panic("oops") }
	wantOutcomes(t.Context(), t, []runner.Task{task("a", result.Passed, crash), task("b", result.Passed, nil)},
		result.Error, result.Passed)
}

func TestInvalidGraphsAreRefused(t *testing.T) {
	needing := func(name string, needs ...string) runner.Task { return task(name, result.Passed, nil, needs...) }
	for want, tasks := range map[string][]runner.Task{
		`two tasks are named "a"`:         {needing("a"), needing("a")},
		`needs "x", which does not exist`: {needing("a", "x")},
		": b -> c -> b":                   {needing("a", "b"), needing("b", "c"), needing("c", "b")},
	} {
		if _, err := runner.Run(t.Context(), tasks, runner.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFailFast(t *testing.T) {
	waiting := runner.Task{Name: "slow", Run: func(ctx context.Context, _ *runner.Scope) result.Verdict {
		<-ctx.Done()
		return result.Verdict{Outcome: result.Cancelled}
	}}
	run, err := runner.Run(t.Context(), []runner.Task{waiting, task("bad", result.Failed, nil)}, runner.Options{FailFast: true})
	if err != nil || run.Outcome() != result.Failed || run.Tasks[0].Outcome != result.Cancelled {
		t.Errorf("got %+v, %v", run, err)
	}
}

func TestAFinalTaskRunsWhateverHappened(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := task("last", result.Passed, func(ctx context.Context, scope *runner.Scope) {
		if ctx.Err() != nil {
			t.Error("its context is cancelled")
		}
		scope.Defer(result.Resource{Name: "kept"}, func(context.Context) error { return runner.ErrKept })
	}, "bad", "never")
	last.Finally = true
	run := wantOutcomes(ctx, t, []runner.Task{
		task("bad", result.Failed, func(context.Context, *runner.Scope) { cancel() }), task("never", result.Passed, nil, "bad"), last,
	}, result.Failed, result.Skipped, result.Passed)
	if got := run.Tasks[2]; len(got.Kept) != 1 || len(got.Leftovers) != 0 {
		t.Errorf("got %+v", got)
	}
}
