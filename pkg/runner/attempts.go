package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// runShards makes all of a task's attempts, and fills in its verdict.
func (r *run) runShards(ctx context.Context, i int, ended *result.Task) {
	task := r.tasks[i]
	shards := make([]series, max(task.Shards, 1))
	var running sync.WaitGroup
	for index := range shards {
		running.Go(func() { shards[index] = r.runShard(ctx, i, index) })
	}
	running.Wait()
	all := combine(shards, "shards")
	for index, shard := range shards[:task.Shards] {
		last := shard.attempts[len(shard.attempts)-1]
		ended.Shards = append(ended.Shards, result.Shard{
			Index: index, Outcome: shard.verdict.Outcome, Flaky: shard.verdict.Flaky, Duration: last.Started.Add(last.Duration).Sub(shard.attempts[0].Started),
		})
	}
	ended.Verdict, ended.Attempts = all.verdict, all.attempts
	ended.Cases = casesOf(all.attempts)
	if counts := ended.Cases.Counts; task.NeedsCases && ended.Outcome == result.Passed && counts.Total == counts.Skipped {
		refuseEmpty(ended)
	}
	if r.FailOnFlaky && task.Role == result.Test && ended.Outcome == result.Passed && ended.Flaky {
		refuseFlaky(ended)
	}
	for _, attempt := range all.attempts {
		ended.Kept, ended.Leftovers = append(ended.Kept, attempt.Kept...), append(ended.Leftovers, attempt.Leftovers...)
		ended.Losses = append(ended.Losses, attempt.Losses...)
	}
}

// runShard returns at least one attempt.
func (r *run) runShard(ctx context.Context, i, index int) (shard series) {
	var try result.Try
	if r.tasks[i].Shards > 0 {
		try.Shard = &index
	}
	started := time.Now()
	if p := safe.Catch(func() { shard = r.repeat(ctx, i, try) }); p != nil {
		r.abort(p)
		return series{verdict: p.Verdict(), attempts: []result.Attempt{{Try: try, Verdict: p.Verdict(), Started: started}}}
	}
	r.failFast(r.tasks[i], shard.verdict.Outcome)
	return shard
}

func (r *run) repeat(ctx context.Context, i int, try result.Try) series {
	if r.tasks[i].Repeats <= 1 {
		return r.retry(ctx, i, try)
	}
	var repeats []series
	for try.Repeat = 1; try.Repeat <= r.tasks[i].Repeats; try.Repeat++ {
		if try.Repeat > 1 && ctx.Err() != nil {
			// Fewer passes than were asked for are no pass.
			repeats = append(repeats, series{verdict: result.Verdict{Outcome: result.Cancelled, Diagnosis: whyStopped(ctx)}})
			break
		}
		one := r.retry(ctx, i, try)
		repeats = append(repeats, one)
		if one.verdict.Outcome == result.Cancelled || one.verdict.StoppedByRunTimeout() || r.FailFast && one.verdict.Outcome.Bad() {
			break
		}
	}
	all := combine(repeats, "repeats")
	all.verdict.Flaky = all.verdict.Flaky || all.verdict.Outcome.Bad() && !all.verdict.StoppedByRunTimeout() &&
		slices.ContainsFunc(repeats, func(s series) bool { return s.verdict.Outcome == result.Passed })
	return all
}

func (r *run) retry(ctx context.Context, i int, try result.Try) (s series) {
	task := r.tasks[i]
	for number := 1; ; number++ {
		if task.Retries > 0 {
			try.Attempt = number
		}
		attempt := r.attempt(ctx, i, try)
		// A later pass must not hide a panic.
		attempt.Retried = attempt.Outcome.Bad() && !attempt.IsInternalError() && number <= task.Retries && ctx.Err() == nil
		r.emit(task.Name, result.Event{Kind: result.AttemptEnded, Try: try, Ended: &attempt})
		// Only a pass undoes a failure. An attempt that could not be judged does not.
		if attempt.Outcome == result.Passed || severity(attempt.Outcome) >= severity(s.verdict.Outcome) {
			s.verdict = judgement(attempt.Verdict)
			s.verdict.Flaky = attempt.Flaky || number > 1 && attempt.Outcome == result.Passed
		}
		s.attempts = append(s.attempts, attempt)
		if !attempt.Retried {
			return s
		}
	}
}

func (r *run) attempt(ctx context.Context, i int, try result.Try) result.Attempt {
	task, attempt := r.tasks[i], result.Attempt{Try: try, Started: time.Now()}
	var clock phaseClock
	attempt.Verdict = runAttempt(ctx, task, &Scope{Try: try, run: r, task: i, Emit: func(event result.Event) {
		event.Try = try
		if clock.note(event) {
			r.emit(task.Name, event)
		}
	}})
	spans, blocker := clock.stop()
	attempt.Duration, attempt.Spans = time.Since(attempt.Started), spans
	if attempt.Outcome == result.Cancelled {
		ran := slices.ContainsFunc(spans, func(span result.Span) bool { return span.Phase == result.Running })
		explainCancellation(ctx, &attempt.Verdict, ran && task.Role == result.Test, blocker)
	}
	return attempt
}

// phaseClock turns an attempt's events into spans, and remembers what last blocked it.
type phaseClock struct {
	mu      sync.Mutex
	spans   []result.Span
	blocker *result.Diagnosis
}

// note is false for an event that only repeats the current phase.
func (c *phaseClock) note(event result.Event) (news bool) {
	if event.Kind != result.PhaseEntered && event.Kind != result.Blocked {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case event.Kind == result.Blocked:
		c.blocker = event.Diagnosis
	case len(c.spans) > 0 && c.spans[len(c.spans)-1].Phase == event.Phase:
		return false
	default:
		c.spans = append(c.spans, result.Span{Phase: event.Phase, Started: time.Now()})
	}
	return true
}

func (c *phaseClock) stop() ([]result.Span, *result.Diagnosis) {
	c.mu.Lock()
	defer c.mu.Unlock()
	spans, end := slices.Clone(c.spans), time.Now()
	for i, span := range slices.Backward(spans) {
		spans[i].Duration, end = end.Sub(span.Started), span.Started
	}
	return spans, c.blocker
}
