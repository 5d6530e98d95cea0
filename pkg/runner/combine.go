package runner

import (
	"fmt"
	"slices"

	"github.com/verify/verify/pkg/result"
)

// series is some attempts, and the verdict that they come to.
type series struct {
	verdict  result.Verdict
	attempts []result.Attempt
}

// severity ranks a pass lowest, and whatever is unknown above it.
func severity(outcome result.Outcome) int {
	switch outcome {
	case result.Passed:
		return 0
	case result.Error:
		return 2
	case result.Failed:
		return 3
	default:
		return 1
	}
}

// judgement leaves out what an attempt left behind, which counts whichever attempt decides.
func judgement(v result.Verdict) result.Verdict {
	v.Kept, v.Leftovers, v.Losses = nil, nil, nil
	return v
}

// combine passes only if every part did. Otherwise the first of the worst speaks for all.
func combine(parts []series, plural string) series {
	worst := slices.MaxFunc(parts, func(a, b series) int { return severity(a.verdict.Outcome) - severity(b.verdict.Outcome) })
	all, bad := series{verdict: worst.verdict}, 0
	for _, part := range parts {
		all.attempts, all.verdict.Flaky = append(all.attempts, part.attempts...), all.verdict.Flaky || part.verdict.Flaky
		if part.verdict.Outcome.Bad() {
			bad++
		}
	}
	if d := worst.verdict.Diagnosis; len(parts) > 1 && d != nil && worst.verdict.Outcome.Bad() {
		which := result.Try{Shard: worst.attempts[0].Shard}
		if plural == "repeats" {
			which = result.Try{Repeat: worst.attempts[0].Repeat}
		}
		all.verdict.Diagnosis = new(*d)
		all.verdict.Diagnosis.Cause = fmt.Sprintf("%d of %d %s did not pass; %s: %s", bad, len(parts), plural, which.Label(), d.Cause)
	}
	return all
}

func refuseFlaky(task *result.Task) {
	task.Outcome = result.Failed
	task.Diagnosis = &result.Diagnosis{
		Code: "flaky", State: result.Hopeless, Cause: "it passed only after an attempt that did not, and --fail-on-flaky is set",
		Fix: "Make the test reliable; --repeat helps to find out how often it fails.",
	}
	for _, attempt := range task.Attempts {
		if attempt.Retried && attempt.Diagnosis != nil {
			task.Diagnosis.Evidence = append(task.Diagnosis.Evidence, fmt.Sprintf("%s: %s", attempt.Label(), attempt.Diagnosis.Cause))
			task.ExitCode, task.LastLines = attempt.ExitCode, attempt.LastLines
		}
	}
}

// casesOf leaves out the attempts that a retry has taken the place of.
func casesOf(attempts []result.Attempt) (cases result.Cases) {
	for _, attempt := range attempts {
		if !attempt.Retried {
			cases.Add(attempt.Cases)
		}
	}
	return cases
}

func refuseEmpty(task *result.Task) {
	task.Outcome = result.Error
	task.Diagnosis = &result.Diagnosis{
		Code: result.CodeNoCases, State: result.Hopeless, Cause: "it ran no test, and so proves nothing",
		Fix: "Check its packages, tags and flags, and why its tests skip themselves.",
	}
	if skipped := task.Cases.Counts.Skipped; skipped > 0 {
		task.Diagnosis.Evidence = []string{fmt.Sprintf("tests that were skipped: %d", skipped)}
	}
}
