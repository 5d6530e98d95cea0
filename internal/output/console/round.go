package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/verify/verify/internal/output/tally"
	"github.com/verify/verify/pkg/result"
)

// Round is a round of the dev loop that has ended.
type Round struct {
	Title string
	// Run has the tests that did not run in it too.
	Run result.Run
	// Cause names what started it, and Took counts from that.
	Cause    string
	Took     time.Duration
	FromSave bool
	// HasBuilt says that an image was built for it, and HasSynced that files were put in place of an image's.
	HasBuilt, HasSynced bool
	// Pick is what the user has narrowed the tests to, or empty.
	Pick string
	// Broken says why nothing could run, and Interrupted why it was cut short.
	Broken      error
	Interrupted string
}

// Round prints the round's own failures, and then one line.
func (c *Console) Round(r Round) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l, tests, ran := c.look(), 0, 0
	own := slices.DeleteFunc(slices.Clone(r.Run.Tasks), func(task result.Task) bool { return task.Started.Before(r.Run.Started) })
	var troubles strings.Builder
	for _, task := range r.Run.Tasks {
		if task.Role == result.Test {
			tests++
		}
	}
	for _, task := range own {
		writeResources(&troubles, task)
		if task.Role == result.Test {
			ran++
		}
	}
	c.printCards(own)
	verdict := l.testedVerdict(r, ran, tests)
	timing := " in " + clock(r.Took)
	if r.FromSave {
		timing = ", " + clock(r.Took) + " from save to verdict"
	}
	if r.Run.IsUntested {
		verdict, timing = l.in(colourOf(r.Run.Outcome()), untestedVerdict(r.Run, own)), " in "+clock(r.Took)
	}
	switch {
	case r.Broken != nil:
		troubles.WriteString("\n" + r.Broken.Error() + "\n")
		verdict, timing = l.in(red, "nothing can run until that is fixed"), ""
	case r.Interrupted != "":
		verdict, timing = l.in(yellow, r.Interrupted), ""
	case r.HasBuilt:
		timing += " (rebuilt)"
	case r.HasSynced:
		timing += " (synced)"
	}
	c.toSummary(Clean(fmt.Sprintf("%s\n%s %s, after %s%s\n\n", &troubles, l.in(bold, r.Title+":"), verdict, plain(r.Cause), timing)))
}

// testedVerdict gives the tests' standing, and says how many of them the round has run.
func (l look) testedVerdict(r Round, ran, tests int) string {
	totals, shade := tally.Of(r.Run), colourOf(r.Run.Outcome())
	if totals.HasRunNoTest() && r.Pick == "" {
		return l.in(shade, totals.String())
	}
	if r.Pick == "" {
		return fmt.Sprintf("%s (%d of %d run)", l.in(shade, totals.String()), ran, tests)
	}
	// The tests that wait outside the pick keep the round from being a pass, but nothing has gone wrong.
	if totals.Skipped > 0 && totals.Bad() == 0 {
		shade = yellow
	}
	return fmt.Sprintf("%s (%d of %d run, only /%s)", l.in(shade, totals.String()), ran, tests, plain(r.Pick))
}

// untestedVerdict says what a round without tests has done instead. own are the tasks that it ran.
func untestedVerdict(run result.Run, own []result.Task) string {
	totals := tally.Of(run).String()
	switch {
	case run.Outcome() != result.Untested:
		return totals
	case len(own) == 0:
		return "up to date, " + totals
	}
	return "ready, " + totals
}
