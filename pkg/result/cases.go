package result

import (
	"fmt"
	"slices"
	"time"
)

// mostFailures is how many of the cases that did not pass a Cases names.
const mostFailures = 50

// Case is a Go test, or a case of a JUnit file.
type Case struct {
	// Suite is its package or class, which may be empty.
	Suite    string        `json:"suite,omitempty"`
	Name     string        `json:"name"`
	Outcome  Outcome       `json:"outcome"`
	Duration time.Duration `json:"durationNanos"`
	// Message may have several lines.
	Message string `json:"message,omitempty"`
}

// String names the case.
func (c Case) String() string {
	if c.Suite == "" {
		return c.Name
	}
	return c.Suite + " › " + c.Name
}

// CaseCounts counts cases by their outcome.
type CaseCounts struct {
	Total   int `json:"total"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errors  int `json:"errors"`
	Skipped int `json:"skipped"`
}

// Count adds one case.
func (c *CaseCounts) Count(outcome Outcome) {
	c.Total++
	switch outcome {
	case Passed:
		c.Passed++
	case Failed:
		c.Failed++
	case Skipped:
		c.Skipped++
	default:
		c.Errors++
	}
}

// Plus gives the sum of both.
func (c CaseCounts) Plus(other CaseCounts) CaseCounts {
	return CaseCounts{
		Total: c.Total + other.Total, Passed: c.Passed + other.Passed, Failed: c.Failed + other.Failed,
		Errors: c.Errors + other.Errors, Skipped: c.Skipped + other.Skipped,
	}
}

// Bad counts those that failed or ended in error.
func (c CaseCounts) Bad() int { return c.Failed + c.Errors }

// String reads like "40 passed, 2 failed".
func (c CaseCounts) String() string {
	text := fmt.Sprint(c.Passed, " passed")
	add := func(count int, word string) {
		if count > 0 {
			text += fmt.Sprint(", ", count, " ", word)
		}
	}
	add(c.Failed, "failed")
	add(c.Errors, "in error")
	add(c.Skipped, "skipped")
	return text
}

// Cases sums up those of a test. Its zero value is that of a test which has none.
type Cases struct {
	Counts CaseCounts `json:"counts"`
	// Failures are the first of those that failed or ended in error.
	Failures []Case `json:"failures,omitempty"`
	// Printed has every case of an attempt that printed them, and did not write them to a file. It is for the reports.
	Printed []Case `json:"-"`
}

// AddFailure names a case that did not pass, if there is room. It does not count it.
func (c *Cases) AddFailure(failure Case) {
	if len(c.Failures) < mostFailures {
		c.Failures = append(slices.Clip(c.Failures), failure)
	}
}

// Add takes in the counts and the failures of other.
func (c *Cases) Add(other Cases) {
	c.Counts = c.Counts.Plus(other.Counts)
	for _, failure := range other.Failures {
		c.AddFailure(failure)
	}
}
