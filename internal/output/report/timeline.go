package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/verify/verify/pkg/result"
)

// unknownPhase stands for time that no span accounts for.
const unknownPhase result.Phase = "other"

func phasesInOrder() []result.Phase {
	return []result.Phase{
		result.Building, result.Deploying, result.Queued, result.Scheduling, result.Pulling,
		result.Starting, result.Running, result.Finishing, unknownPhase,
	}
}

// bar is a span, placed in percent of the run.
type bar struct {
	result.Span
	Left, Width string
	// EndsBadly marks the last bar of an attempt that failed or ended in error.
	EndsBadly bool
}

// lanes gives each shard a line of bars.
func lanes(task *taskEntry, doc *document) [][]bar {
	if task.Started.IsZero() {
		return nil
	}
	percent := func(d time.Duration) float64 { return min(max(100*float64(d)/float64(max(doc.Duration, 1)), 0), 100) }
	place := func(span result.Span) bar {
		left := percent(span.Started.Sub(doc.Started))
		return bar{Span: span, Left: fmt.Sprintf("%.2f", left), Width: fmt.Sprintf("%.2f", min(percent(span.Duration), 100-left))}
	}
	all := make([][]bar, max(len(task.Shards), 1))
	if task.Queued >= time.Millisecond {
		for i := range all {
			all[i] = []bar{place(result.Span{Phase: result.Queued, Started: task.Started.Add(-task.Queued), Duration: task.Queued})}
		}
	}
	for _, attempt := range task.Attempts {
		lane := &all[min(*cmp.Or(attempt.Shard, new(0)), len(all)-1)]
		for _, span := range spansOf(attempt) {
			*lane = append(*lane, place(span))
		}
		(*lane)[len(*lane)-1].EndsBadly = attempt.Outcome.Bad()
	}
	return all
}

// spansOf covers the whole attempt, and so is never empty.
func spansOf(attempt attemptEntry) []result.Span {
	const noticeable = 50 * time.Millisecond
	lead := result.Span{Phase: unknownPhase, Started: attempt.Started, Duration: attempt.Duration}
	if len(attempt.Spans) > 0 {
		lead.Duration = attempt.Spans[0].Started.Sub(attempt.Started)
		if lead.Duration < noticeable {
			return attempt.Spans
		}
	}
	return append([]result.Span{lead}, attempt.Spans...)
}

// legend lists the phases that the timeline shows.
func legend(tasks []taskView) []result.Phase {
	shown := map[result.Phase]bool{}
	for _, task := range tasks {
		for _, b := range slices.Concat(task.Lanes...) {
			shown[b.Phase] = true
		}
	}
	return slices.DeleteFunc(phasesInOrder(), func(phase result.Phase) bool { return !shown[phase] })
}

func clock(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
