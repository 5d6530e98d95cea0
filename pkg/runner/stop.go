package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/verify/verify/pkg/result"
)

// stopCause is the runner's own reason to end a run early.
type stopCause struct{ result.Diagnosis }

func (s *stopCause) Error() string { return s.Cause }

func outOfTime(limit time.Duration) error {
	return &stopCause{result.Diagnosis{
		Code: result.CodeRunTimeout, State: result.Hopeless, Cause: fmt.Sprintf("the run timed out after %s", limit),
		Fix: "Find out what takes the time, or raise --timeout.",
	}}
}

func (r *run) failFast(task Task, outcome result.Outcome) {
	if r.FailFast && outcome.Bad() {
		r.stop(&stopCause{result.Diagnosis{
			Code: result.CodeFailFast, State: result.Hopeless, Cause: fmt.Sprintf("stopped because %q did not pass", task.Name),
		}})
	}
}

// whyStopped is nil unless the runner itself ended ctx.
func whyStopped(ctx context.Context) *result.Diagnosis {
	if cause, ok := errors.AsType[*stopCause](context.Cause(ctx)); ok {
		return new(cause.Diagnosis)
	}
	return nil
}

// explainCancellation judges an attempt that the run's timeout cut short as its own timeout would have.
func explainCancellation(ctx context.Context, verdict *result.Verdict, testRan bool, blocker *result.Diagnosis) {
	d := whyStopped(ctx)
	verdict.Diagnosis = d
	if !verdict.StoppedByRunTimeout() {
		return
	}
	verdict.Outcome = result.Error
	if testRan {
		verdict.Outcome = result.Failed
	} else if blocker != nil {
		d.Evidence = append([]string{blocker.Cause}, blocker.Evidence...)
	}
}
