package diag

import (
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/verify/verify/pkg/result"
)

// Ending is a way for a test to end that no single container explains. The first field set counts.
type Ending struct {
	// Timeout is the caller's limit, which has passed.
	Timeout time.Duration
	// Deadline is the activeDeadlineSeconds that has passed.
	Deadline time.Duration
	// JobDeleted says that someone else deleted the Job.
	JobDeleted bool
	// Stopped says that someone else stopped the test's Docker container.
	Stopped bool
	// JobFailure is the condition with which the Job failed.
	JobFailure *batchv1.JobCondition
}

// Ended explains an ending. The zero Ending is a success that was claimed but not observed.
func Ended(e Ending, f Facts) *result.Diagnosis { return apply(verdictRules(), ending{e, f}) }

// OutOfTime gives the verdict on a test whose time has passed. blocker is what it was
// waiting for, if anything; for a test that never started, that is the diagnosis.
func OutOfTime(e Ending, started bool, blocker *result.Diagnosis) result.Verdict {
	d := Ended(e, Facts{})
	switch {
	case started && blocker != nil:
		d.Evidence = append([]string{blocker.Cause}, blocker.Evidence...)
	case blocker != nil:
		d = blockedUntil(d.Cause+" before it started", blocker)
	case !started:
		d.Cause += " before it started"
	}
	if started {
		return result.Verdict{Outcome: result.Failed, Diagnosis: d}
	}
	return result.Verdict{Outcome: result.Error, Diagnosis: d}
}

// WaitTimedOut explains a wait for objects that reached its limit. blocker is what it was waiting for, if that is known.
func WaitTimedOut(limit time.Duration, blocker *result.Diagnosis) *result.Diagnosis {
	d := Ended(Ending{Timeout: limit}, Facts{})
	if blocker == nil {
		return d
	}
	return blockedUntil(d.Cause, blocker)
}

// blockedUntil is the blocker's diagnosis, led by the words for the limit that ended the wait.
func blockedUntil(limit string, blocker *result.Diagnosis) *result.Diagnosis {
	d := *blocker
	d.Cause = fmt.Sprintf("%s: %s", limit, blocker.Cause)
	if blocker.State == result.Progressing {
		d.Fix = "Allow more time; the limit includes scheduling and pulling."
	}
	return &d
}

type ending struct {
	Ending
	Facts
}

func (e ending) warnings() []string {
	return append(e.jobEvents().warnings(), e.podWarnings()...)
}

func verdictRules() []rule[ending] {
	return []rule[ending]{
		{
			Rule{"timeout", result.Hopeless, "The test's `timeout` passed.", "Find out where the test hangs, or raise its `timeout`."},
			func(e ending) *finding { return found("timed out after %s", e.Timeout).when(e.Timeout > 0) },
		},
		{
			Rule{"job-deadline", result.Hopeless, "The `activeDeadlineSeconds` of the Job or its pod passed.", "Find out where the test hangs, or raise `activeDeadlineSeconds`."},
			func(e ending) *finding {
				return found("timed out at the deadline of %s (activeDeadlineSeconds)", e.Deadline).when(e.Deadline > 0)
			},
		},
		{
			Rule{"job-deleted", result.Hopeless, "Someone else deleted the Job before it ended.", "Find out what deletes Jobs in this namespace, and run the test again."},
			func(e ending) *finding { return found("the Job was deleted before it ended").when(e.JobDeleted) },
		},
		{
			Rule{
				"container-stopped", result.Hopeless, "Someone else stopped the Docker container before it ended. Its exit code then proves nothing.",
				"Find out what stops containers on this engine, and run the test again.",
			},
			func(e ending) *finding {
				return found("the container was stopped from outside before it ended").when(e.Stopped)
			},
		},
		{
			Rule{"job-failed", result.Hopeless, "The Job failed, and none of its pods shows why.", ""},
			func(e ending) *finding {
				if e.JobFailure == nil {
					return nil
				}
				return found("the Job failed: %s", e.JobFailure.Reason).citing(e.JobFailure.Message).citing(e.warnings()...)
			},
		},
		{
			Rule{
				"result-unobserved", result.Hopeless, "The Job or its pod is over, but the test was not seen to end by itself.",
				"Find out what removes finished pods or their containers, and run the test again.",
			},
			func(e ending) *finding {
				return found("the Job is over, but the test was not seen to succeed").citing(e.warnings()...)
			},
		},
	}
}
