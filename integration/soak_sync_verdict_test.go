//go:build integration

package integration

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// syncEvidence is what the last start of the test has printed.
type syncEvidence struct {
	own string
	// answers are those of the application, without repeats.
	answers    []string
	unanswered int
}

const syncTestBegan = "[check] began\n"

func readSyncEvidence(output string) (evidence syncEvidence) {
	output = output[max(strings.LastIndex(output, syncTestBegan), 0):]
	for line := range strings.SplitSeq(output, "\n") {
		if own, isOwn := strings.CutPrefix(line, "[check] own "); isOwn {
			evidence.own = own
		}
		if answer, isAnswer := strings.CutPrefix(line, "[check] answer "); isAnswer && !slices.Contains(evidence.answers, answer) {
			evidence.answers = append(evidence.answers, answer)
		}
		if line == "[check] unanswered" {
			evidence.unanswered++
		}
	}
	return evidence
}

type syncOutcome string

const (
	syncPassed syncOutcome = "passed"
	syncFailed syncOutcome = "failed"
	syncError  syncOutcome = "error"
)

// syncVerdict is what verify has claimed, and what the test saw.
type syncVerdict struct {
	outcome syncOutcome
	syncEvidence
}

var (
	claimOfAPass    = regexp.MustCompile(`\b1 passed\b`)
	claimOfAFailure = regexp.MustCompile(`\b1 failed\b`)
)

func syncOutcomeOf(line string) syncOutcome {
	switch {
	case claimOfAPass.MatchString(line):
		return syncPassed
	case claimOfAFailure.MatchString(line):
		return syncFailed
	default:
		return syncError
	}
}

// differenceFrom is empty if a fresh build with that expectation would have got this verdict.
func (v syncVerdict) differenceFrom(want syncExpectation) string {
	if want.isAppBroken {
		if v.outcome == syncPassed || len(v.answers) > 0 {
			return fmt.Sprintf("the application cannot start, yet the outcome is %q, after %d answers", v.outcome, len(v.answers))
		}
		return ""
	}
	var differences strings.Builder
	wantedOutcome := syncFailed
	if want.passes {
		wantedOutcome = syncPassed
	}
	if v.outcome != wantedOutcome {
		fmt.Fprintf(&differences, "the outcome is %q, want %q\n", v.outcome, wantedOutcome)
	}
	if v.own != want.own {
		fmt.Fprintf(&differences, "the test's files (-want +got):\n%s", diffFacts(want.own, v.own))
	}
	if want.answer != "" && len(v.answers) == 0 {
		differences.WriteString("the test got no answer\n")
	}
	for _, answer := range v.answers {
		if answer != want.answer {
			fmt.Fprintf(&differences, "one of %d answers (-want +got):\n%s", len(v.answers), diffFacts(want.answer, answer))
		}
	}
	return differences.String()
}

func diffFacts(want, got string) string {
	return cmp.Diff(strings.Split(want, ";"), strings.Split(got, ";"))
}

func (v syncVerdict) fitsOneOf(expectations []syncExpectation) bool {
	return slices.ContainsFunc(expectations, func(want syncExpectation) bool { return v.differenceFrom(want) == "" })
}
