package hold

import (
	"context"
	"fmt"
	"strings"

	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// outcome is what was known of an attempt before its container ended.
type outcome struct {
	// failure is how the test's command exited, and timedOut is the verdict on a test that took too long. At most one is set.
	failure  *diag.Exit
	timedOut *result.Verdict
	// hadShell and shellErr are for a shell that replaces the test.
	hadShell bool
	shellErr error
}

// verdictOfTest keeps a failure that has been seen, whatever became of the container during the shell.
func verdictOfTest(ended result.Verdict, seen outcome) result.Verdict {
	if seen.timedOut != nil {
		return withRuling(ended, *seen.timedOut)
	}
	if ended.Outcome == result.Failed && ended.ExitCode != nil && *ended.ExitCode == seen.failure.Code {
		return ended
	}
	ruling := diag.Judge(*seen.failure)
	// The wrapper holds only after a code other than 0, but a pass must not rest on that.
	ruling.Outcome = result.Failed
	return withRuling(ended, ruling)
}

// verdictOfShell is for a container that was stopped once its shell had ended.
func verdictOfShell(ctx context.Context, ended result.Verdict, seen outcome) result.Verdict {
	switch {
	case ctx.Err() != nil:
		return withRuling(ended, result.Verdict{Outcome: result.Cancelled})
	case seen.hadShell && (seen.shellErr == nil || ended.Outcome == result.Cancelled):
		return withRuling(ended, fault.Verdict(ctx, diag.Step, seen.shellErr))
	case ended.Diagnosis == nil:
		return withRuling(ended, result.Verdict{Outcome: result.Error, Diagnosis: diag.Ended(diag.Ending{}, diag.Facts{})})
	}
	// No test has run, so none has failed.
	ended.Outcome = result.Error
	return ended
}

// withRuling keeps what the attempt has printed and left behind.
func withRuling(ended, ruling result.Verdict) result.Verdict {
	ended.Outcome, ended.Diagnosis, ended.ExitCode, ended.Flaky = ruling.Outcome, ruling.Diagnosis, ruling.ExitCode, false
	return ended
}

// containerWithoutShell names the one among the wrapped containers whose command, which is sh, did not start.
func containerWithoutShell(verdict result.Verdict, containers []string) (name string, found bool) {
	d := verdict.Diagnosis
	if verdict.Outcome != result.Error || d == nil || d.Code != "command-not-found" && d.Code != "start-failed" {
		return "", false
	}
	// A runtime that lacks the program names it. Any other reason would keep the test itself from starting too.
	said := strings.Join(d.Evidence, "\n")
	if !strings.Contains(said, `"sh"`) && !strings.Contains(said, "`sh`") {
		return "", false
	}
	for _, container := range containers {
		if strings.HasPrefix(d.Cause, fmt.Sprintf("container %q", container)) {
			return container, true
		}
	}
	return "", false
}

func noShell(container string, start *result.Diagnosis) *result.Diagnosis {
	return &result.Diagnosis{
		Code: start.Code, State: result.Hopeless,
		Cause: fmt.Sprintf("the image of container %q has no sh, so there is no shell to open", container),
		Fix:   "Build the image on a base that has sh and sleep, such as busybox. For a goTest, name that base in fromImage.",
	}
}
