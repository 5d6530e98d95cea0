package console

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/verify/verify/internal/output/tally"
	"github.com/verify/verify/pkg/result"
)

// Summary closes the output. stopped says that the run was stopped from outside.
func (c *Console) Summary(run result.Run, stopped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.printCards(run.Tasks)
	c.tellGitHub(run, stopped)
	c.toSummary(Clean(c.look().overview(run)))
}

func (c *Console) printCards(tasks []result.Task) {
	for i, task := range tasks {
		if title, details := c.look().card(task); title != "" {
			section := fmt.Sprint("verify_failure_", i)
			c.toSummary("\n")
			if !c.openSection(section, title) {
				c.toSummary(Clean(title) + "\n")
			}
			c.toSummary(Clean(details))
			c.closeSection(section)
		}
	}
}

func (c *Console) toSummary(text string) {
	c.endOpenLine()
	if c.options.JSON {
		c.write(c.err, text)
	} else {
		c.write(c.out, text)
	}
}

// Summarize gives each failure's details, then every outcome, so that the last screen holds the answer.
func Summarize(run result.Run) string {
	var b strings.Builder
	for _, task := range run.Tasks {
		if title, details := (look{}).card(task); title != "" {
			b.WriteString("\n" + title + "\n" + details)
		}
	}
	return Clean(b.String() + look{}.overview(run))
}

func (l look) overview(run result.Run) string {
	var b strings.Builder
	for _, task := range run.Tasks {
		writeResources(&b, task)
	}
	l.writeTested(&b, run.Tested())
	if slices.ContainsFunc(run.Tasks, worthListing) {
		b.WriteString("\n")
	}
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	tasks := slices.Clone(run.Tasks)
	if l.width > 0 {
		// On a terminal the end is what stays in sight.
		slices.SortStableFunc(tasks, func(a, b result.Task) int { return urgency(a) - urgency(b) })
	}
	for _, task := range tasks {
		if worthListing(task) {
			_, _ = fmt.Fprintln(table, l.row(task))
		}
		for _, shard := range task.Shards {
			if task.Outcome != result.Passed || task.Flaky {
				verdict := result.Verdict{Outcome: shard.Outcome, Flaky: shard.Flaky}
				_, _ = fmt.Fprintln(table, l.row(result.Task{Name: fmt.Sprint("  shard ", shard.Index), Verdict: verdict, Started: task.Started, Duration: shard.Duration}))
			}
		}
	}
	_ = table.Flush() // a Builder takes everything
	fmt.Fprintf(&b, "\n%s in %s\n", l.in(colourOf(run.Outcome()), tally.Of(run).String()), clock(run.Duration))
	return b.String()
}

func urgency(task result.Task) int {
	return slices.Index([]colour{green, yellow, red}, colourOf(task.Outcome))
}

// worthListing leaves out the stages that went well or never began. They tell of their work themselves.
func worthListing(task result.Task) bool {
	return task.Role == result.Test || task.Outcome != result.Passed && !task.Started.IsZero()
}

func (l look) row(task result.Task) string {
	took := "-"
	if !task.Started.IsZero() {
		took = clock(task.Duration)
	}
	if l.width > 0 {
		const otherColumns = 40
		task.Name = ansi.Truncate(task.Name, max(l.width-otherColumns, 16), "…")
	}
	line := fmt.Sprintf("  %s\t%s\t%s", l.in(colourOf(task.Outcome), string(task.Outcome)), task.Name, took)
	switch {
	case task.Flaky && task.Outcome == result.Passed:
		line += "\tflaky: an earlier attempt failed"
	case task.Diagnosis != nil && task.Cases.Counts.Total > 0:
		line += fmt.Sprintf("\t%s; cases: %s", task.Diagnosis.Code, task.Cases.Counts)
	case task.Cases.Counts.Total > 0:
		line += "\tcases: " + task.Cases.Counts.String()
	case task.Diagnosis != nil:
		line += "\t" + task.Diagnosis.Code
	case len(task.Shards) > 0:
		line += fmt.Sprintf("\t%d shards", len(task.Shards))
	case len(task.Attempts) > 1:
		line += fmt.Sprintf("\t%d times", len(task.Attempts))
	}
	return line
}

func writeResources(b *strings.Builder, task result.Task) {
	for _, kept := range task.Kept {
		fmt.Fprintf(b, "\nKEPT %s (%s)\n", kept, task.Name)
		for _, command := range kept.Inspect {
			fmt.Fprintf(b, "  inspect:    %s\n", command)
		}
		fmt.Fprintf(b, "  remove:     %s\n", kept.Remove)
	}
	for _, loss := range task.Losses {
		fmt.Fprintf(b, "\nOUTPUTS LOST (%s)\n  reason:     %s\n", task.Name, loss)
	}
	for _, left := range task.Leftovers {
		fmt.Fprintf(b, "\nCLEAN-UP FAILED %s (%s)\n  reason:     %s\n  remove:     %s\n", left.Resource, task.Name, left.Cause, left.Resource.Remove)
	}
}

func clock(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// Causes is the run in as few lines as say why it has not passed.
func Causes(run result.Run) string {
	var b strings.Builder
	fmt.Fprintln(&b, tally.Of(run))
	for _, task := range run.Tasks {
		if task.Outcome.Bad() && task.Diagnosis != nil {
			fmt.Fprintf(&b, "%s: %s: %s\n", task.Name, task.Outcome, task.Diagnosis.Cause)
		}
		for _, left := range task.Leftovers {
			fmt.Fprintf(&b, "%s: %s was not removed: %s\n", task.Name, left.Resource, left.Cause)
		}
	}
	// The details come after all the causes, since a reader may keep only the start.
	for _, task := range run.Tasks {
		if title, details := (look{}).card(task); title != "" {
			b.WriteString("\n" + title + "\n" + details)
		}
	}
	return b.String()
}
