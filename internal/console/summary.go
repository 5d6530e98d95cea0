package console

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/verify/verify/pkg/result"
)

// Summary closes the output. stopped says that the run was stopped from outside.
func (c *Console) Summary(run result.Run, stopped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, task := range run.Tasks {
		if card := failureCard(task); card != "" {
			section := fmt.Sprint("verify_failure_", i)
			c.toSummary("\n")
			title, details, _ := strings.Cut(card, "\n")
			if !c.openSection(section, title) {
				c.toSummary(Clean(title) + "\n")
			}
			c.toSummary(Clean(details))
			c.closeSection(section)
		}
	}
	c.tellGitHub(run, stopped)
	c.toSummary(Clean(overview(run)))
}

func (c *Console) toSummary(text string) {
	c.endOpenLine()
	if c.options.JSON {
		_, _ = io.WriteString(c.err, text)
	} else {
		_, _ = io.WriteString(c.out, text)
	}
}

// Summarize gives each failure's details, then every outcome, so that the last screen holds the answer.
func Summarize(run result.Run) string {
	var b strings.Builder
	for _, task := range run.Tasks {
		if card := failureCard(task); card != "" {
			b.WriteString("\n" + card)
		}
	}
	return Clean(b.String() + overview(run))
}

func overview(run result.Run) string {
	var b strings.Builder
	for _, task := range run.Tasks {
		writeResources(&b, task)
	}
	b.WriteString("\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, task := range run.Tasks {
		if worthListing(task) {
			_, _ = fmt.Fprintln(table, row(task))
		}
		for _, shard := range task.Shards {
			if task.Outcome != result.Passed || task.Flaky {
				verdict := result.Verdict{Outcome: shard.Outcome, Flaky: shard.Flaky}
				_, _ = fmt.Fprintln(table, row(result.Task{Name: fmt.Sprint("  shard ", shard.Index), Verdict: verdict, Started: task.Started, Duration: shard.Duration}))
			}
		}
	}
	_ = table.Flush() // a Builder takes everything
	fmt.Fprintf(&b, "\n%s in %s\n", totals(run), clock(run.Duration))
	return b.String()
}

// worthListing leaves out preparations that went well or never began.
func worthListing(task result.Task) bool {
	return task.Role != result.Support || task.Outcome != result.Passed && !task.Started.IsZero()
}

func row(task result.Task) string {
	took := "-"
	if !task.Started.IsZero() {
		took = clock(task.Duration)
	}
	line := fmt.Sprintf("  %s\t%s\t%s", task.Outcome, task.Name, took)
	switch {
	case task.Flaky && task.Outcome == result.Passed:
		line += "\tflaky: an earlier attempt failed"
	case task.Diagnosis != nil:
		line += "\t" + task.Diagnosis.Code
	case len(task.Shards) > 0:
		line += fmt.Sprintf("\t%d shards", len(task.Shards))
	case len(task.Attempts) > 1:
		line += fmt.Sprintf("\t%d times", len(task.Attempts))
	}
	return line
}

// failureCard is empty unless the task itself went wrong.
func failureCard(task result.Task) string {
	d, b := task.Diagnosis, &strings.Builder{}
	if d == nil || !task.Outcome.Bad() {
		return ""
	}
	fmt.Fprintf(b, "%s %s\n", strings.ToUpper(string(task.Outcome)), task.Name)
	field := func(label string, lines ...string) {
		for _, line := range lines {
			fmt.Fprintf(b, "  %-12s%s\n", label, line)
			label = ""
		}
	}
	field("reason:", d.Cause)
	if task.ExitCode != nil {
		field("exit code:", fmt.Sprint(*task.ExitCode))
	}
	field("evidence:", d.Evidence...)
	quoted := make([]string, len(task.LastLines))
	for i, line := range task.LastLines {
		quoted[i] = "| " + line
	}
	field("last lines:", quoted...)
	if d.Fix != "" {
		field("fix:", d.Fix)
	}
	return b.String()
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

func totals(run result.Run) string {
	counts := map[result.Outcome]int{}
	flaky, leftovers, losses, stages := 0, 0, 0, 0
	for _, task := range run.Tasks {
		leftovers, losses = leftovers+len(task.Leftovers), losses+min(len(task.Losses), 1)
		if task.Role != result.Support {
			counts[task.Outcome]++
		} else if task.Outcome == result.Error {
			stages++
		}
		if task.Flaky && task.Outcome == result.Passed {
			flaky++
		}
	}
	parts := []string{fmt.Sprintf("%d passed", counts[result.Passed])}
	if flaky > 0 {
		parts[0] += fmt.Sprintf(" (%d flaky)", flaky)
	}
	add := func(count int, word string) {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, word))
		}
	}
	add(counts[result.Failed], "failed")
	add(counts[result.Error], "in error")
	add(counts[result.Skipped], "skipped")
	add(counts[result.Cancelled], "cancelled")
	add(stages, "in error around the tests")
	add(losses, "with outputs lost")
	add(leftovers, "not cleaned up")
	return strings.Join(parts, ", ")
}

func clock(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
