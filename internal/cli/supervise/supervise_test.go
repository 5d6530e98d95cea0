package supervise_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

type explosiveWriter struct{}

func (explosiveWriter) Write([]byte) (int, error) { panic("boom") }

func explode() { panic("boom") }

func TestEveryPanicEndsInCleanUpAndExit3(t *testing.T) {
	awaitStop := func(ctx context.Context) result.Outcome {
		<-ctx.Done()
		return result.Cancelled
	}
	for _, c := range []struct {
		name   string
		stdout io.Writer
		test   func(context.Context, *runner.Scope) result.Outcome
		// afterRun is the rest of the work.
		afterRun func(context.Context)
	}{
		{name: "in a background goroutine", test: func(ctx context.Context, _ *runner.Scope) result.Outcome {
			safe.Go(context.WithoutCancel(ctx), explode)
			return awaitStop(ctx)
		}},
		{name: "in a background goroutine after the last pass", afterRun: func(ctx context.Context) { safe.Func(ctx, explode)() }},
		{name: "in the work itself", afterRun: func(context.Context) { explode() }},
		{name: "in a task", test: func(context.Context, *runner.Scope) result.Outcome { panic("boom") }},
		{name: "in a removal after a failure", test: func(_ context.Context, scope *runner.Scope) result.Outcome {
			scope.Defer(result.Resource{Kind: "Bomb"}, func(context.Context) error { panic("boom") })
			return result.Failed
		}},
		{name: "in the console's goroutine", stdout: explosiveWriter{}, test: func(ctx context.Context, scope *runner.Scope) result.Outcome {
			scope.Emit(result.Event{Kind: result.Log, Text: "hello"})
			return awaitStop(ctx)
		}},
		{name: "in printing an event", test: func(ctx context.Context, scope *runner.Scope) result.Outcome {
			scope.Emit(result.Event{Kind: result.Creating}) // it lacks its Resource
			return awaitStop(ctx)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			if c.stdout == nil {
				c.stdout = &stdout
			}
			removed := false
			task := runner.Task{Name: "test", Role: result.Test, Run: func(ctx context.Context, scope *runner.Scope) result.Verdict {
				scope.Defer(result.Resource{Kind: "Thing"}, func(context.Context) error { removed = true; return nil })
				if c.test == nil {
					return result.Verdict{Outcome: result.Passed}
				}
				return result.Verdict{Outcome: c.test(ctx, scope)}
			}}
			supervisor := supervise.New(t.Context(), c.stdout, &stderr, console.Options{})
			err := supervisor.Run(func(ctx context.Context, sink result.Sink) (result.Run, error) {
				run, err := runner.Run(ctx, []runner.Task{task}, runner.Options{Sink: sink})
				if c.afterRun != nil {
					c.afterRun(ctx)
				}
				return run, err
			})
			if exit.Of(err) != exit.Trouble || !removed {
				t.Fatalf("exit %d, removed: %t", exit.Of(err), removed)
			}
			said := stdout.String() + stderr.String()
			if p := safe.As(err); p != nil {
				said += p.Details()
			}
			if !strings.Contains(said, "internal error: ") || !strings.Contains(said, "supervise_test.go") {
				t.Errorf("the panic or its stack is missing from:\n%s", said)
			}
		})
	}
}
