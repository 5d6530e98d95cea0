// Package fault lets the stages around the tests return their verdicts as errors.
package fault

import (
	"context"
	"errors"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// Error is a failure with more to show than a message.
type Error struct {
	// Diagnosis may be nil, if Err says enough.
	Diagnosis *result.Diagnosis
	Err       error
	ExitCode  *int
	LastLines []string
}

func (e *Error) Error() string {
	if e.Diagnosis != nil {
		return e.Diagnosis.Cause
	}
	return e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Refused explains the error of an API call, and keeps it for errors.Is. Nil stays nil.
func Refused(action string, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Diagnosis: diag.Refused(action, err, diag.Siblings{}), Err: err}
}

// Verdict is that of a stage's task which returned err.
func Verdict(ctx context.Context, stage diag.Stage, err error) result.Verdict {
	switch panicked := safe.As(err); {
	case err == nil:
		return result.Verdict{Outcome: result.Passed}
	case panicked != nil:
		return panicked.Verdict()
	case ctx.Err() != nil:
		return result.Verdict{Outcome: result.Cancelled}
	}
	verdict := result.Verdict{Outcome: result.Error, Diagnosis: diag.StageFailed(stage, err.Error())}
	if known, ok := errors.AsType[*Error](err); ok {
		verdict.ExitCode, verdict.LastLines = known.ExitCode, known.LastLines
		if known.Diagnosis != nil {
			verdict.Diagnosis = known.Diagnosis
		}
	}
	return verdict
}
