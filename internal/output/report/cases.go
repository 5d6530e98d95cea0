package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/verify/verify/pkg/result"
)

// CasesOf sums up the JUnit files among the outputs of an attempt that has ended. It needs no report to be asked for.
func (r *Writer) CasesOf(task string, try result.Try, passed bool) (cases result.Cases) {
	r.mu.Lock()
	if r.store.tasks[task] == nil {
		task = r.mask(task) // as the events have it
	}
	outputs := r.attempt(task, try).outputs
	r.mu.Unlock()
	if outputs == "" {
		return cases
	}
	for _, file := range newMerger(r.store, r.mask).mergeFolder(outputs, try, passed) {
		cases.Counts = cases.Counts.Plus(file.Cases)
		for _, c := range file.badCases() {
			message := c.Details
			if !strings.Contains(c.Details, c.Message) {
				message = joinNonEmpty("\n", c.Message, c.Details)
			}
			cases.AddFailure(result.Case{Suite: c.Class, Name: c.Name, Outcome: c.Outcome, Duration: c.Duration, Message: message})
		}
	}
	return cases
}

// badCases have their suite's name for a class, if they have none.
func (f mergedFile) badCases() (bad []mergedCase) {
	for _, suite := range f.Suites {
		for _, c := range suite.Cases {
			if c.Outcome.Bad() {
				c.Class = cmp.Or(c.Class, suite.Name)
				bad = append(bad, c)
			}
		}
	}
	return bad
}

// admitPrinted treats the cases that an attempt has printed like a file of them.
func (m *merger) admitPrinted(printed []result.Case, try result.Try) mergedFile {
	var suites []mergedSuite
	for _, c := range printed {
		if name := m.tidy(c.Suite, longestCaseName); len(suites) == 0 || suites[len(suites)-1].Name != name {
			suites = append(suites, mergedSuite{Name: name})
		}
		merged := mergedCase{Name: c.Name, Outcome: c.Outcome, Duration: c.Duration, Output: c.Message}
		if c.Outcome != result.Passed {
			merged.Message, _, _ = strings.Cut(m.mask(c.Message), "\n")
			merged.Details, merged.Output = c.Message, ""
		}
		suite := &suites[len(suites)-1]
		suite.Cases = append(suite.Cases, merged)
	}
	return m.admit("", try, suites, nil)
}

// caseFiles are all that hold the task's cases.
func (t *taskEntry) caseFiles() []mergedFile { return slices.Concat(t.JUnitFiles, t.printed) }
