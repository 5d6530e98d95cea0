package dev

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/app/record"
	"github.com/verify/verify/pkg/result"
)

// end cleans up, and joins that with the latest outcomes of the tests.
func (l *loop) end(ctx context.Context, began time.Time) (result.Run, error) {
	if l.standing.Started.IsZero() {
		return l.standing, l.broken
	}
	l.sink.Progressf("quitting, and removing what the loop created")
	run, err := l.session.End(ctx, l.sink)
	run.Tasks = append(run.Tasks, l.troubledShells...)
	if l.broken != nil {
		run.Tasks = append(run.Tasks, brokenConfigTask(l.broken))
	}
	troubled := slices.ContainsFunc(run.Tasks, func(task result.Task) bool { return task.Outcome.Bad() || len(task.Leftovers) > 0 })
	run.Tasks, run.Started, run.Duration = append(l.standing.Tasks, run.Tasks...), began, time.Since(began)
	run.IsUntested = l.standing.IsUntested
	if troubled {
		if err := record.Replace(l.Record, run); err != nil {
			l.sink.Warnf("%v", err)
		}
	}
	return run, err
}

// brokenConfigTask keeps a loop that ends with a broken config from passing.
func brokenConfigTask(err error) result.Task {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	diagnosis := &result.Diagnosis{
		Code: "config-broken", State: result.Hopeless, Cause: cause,
		Fix: "Fix the config. The outcomes shown are those of the last one that could be read.",
	}
	verdict := result.Verdict{Outcome: result.Error, Diagnosis: diagnosis}
	return result.Task{Name: "load:config", Role: result.Support, Stage: result.ConfigStage, Started: time.Now(), Verdict: verdict}
}
