package result

import "slices"

// The codes of the diagnoses that come from the runner. Package diag has all others.
const (
	// CodeInternalError stands for a panic.
	CodeInternalError = "internal-error"
	// CodeFailFast stands for a task that was cancelled because another did not pass.
	CodeFailFast = "fail-fast"
	// CodeRunTimeout stands for a task that the whole run's timeout cut short.
	CodeRunTimeout = "run-timeout"
	// CodeNoCases stands for a task that has to run a case, and ran none.
	CodeNoCases = "no-cases"
)

// IsInternalError reports whether a bug in the program decided the verdict.
func (v Verdict) IsInternalError() bool { return v.hasCode(CodeInternalError) }

// HadInternalError reports whether a bug in the program struck any task or attempt of the run.
func (r Run) HadInternalError() bool {
	for _, task := range r.Tasks {
		if task.IsInternalError() || slices.ContainsFunc(task.Attempts, Attempt.IsInternalError) {
			return true
		}
	}
	return false
}

// StoppedByFailFast reports whether the task was cancelled because another did not pass.
func (v Verdict) StoppedByFailFast() bool { return v.Outcome == Cancelled && v.hasCode(CodeFailFast) }

// StoppedByRunTimeout reports whether the whole run's timeout cut the task short.
func (v Verdict) StoppedByRunTimeout() bool { return v.hasCode(CodeRunTimeout) }

func (v Verdict) hasCode(code string) bool { return v.Diagnosis != nil && v.Diagnosis.Code == code }
