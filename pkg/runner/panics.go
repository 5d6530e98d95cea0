package runner

import (
	"context"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// guard runs work that no attempt answers for, and stops the run if that panics.
func (r *run) guard(work func()) {
	if p := safe.Catch(work); p != nil {
		r.abort(p)
	}
}

// abort also stops a caller that would go on to further runs.
func (r *run) abort(p *safe.Panic) {
	r.panics.Keep(p)
	r.stop(p)
	safe.Notify(r.caller, p)
}

// runAttempt keeps a bug in one task from stopping the others.
func runAttempt(ctx context.Context, task Task, scope *Scope) (verdict result.Verdict) {
	if p := safe.Catch(func() { verdict = task.Run(ctx, scope) }); p != nil {
		return p.Verdict()
	}
	return verdict
}

// endUnstarted stands in for a scheduler that has panicked, so that the Finally tasks still run.
// The run has been stopped, so all others end as cancelled or skipped.
func (r *run) endUnstarted(ctx context.Context, i int) {
	if r.started[i] {
		return
	}
	r.started[i] = true
	for _, need := range r.tasks[i].Needs {
		r.endUnstarted(ctx, r.index[need])
	}
	r.runGuarded(ctx, i, 0)
}

// finish closes the run. A panic outside the attempts becomes one more task, so that the run cannot pass.
func (r *run) finish(ended result.Run) result.Run {
	// The caller may have stopped the run because a goroutine of its own panicked.
	r.panics.Keep(safe.As(context.Cause(r.caller)))
	known := r.panics.Panic()
	if known != nil {
		task := known.Task()
		ended.Tasks = append(ended.Tasks, task)
		r.emit(task.Name, result.Event{Kind: result.TaskEnded, Result: &task})
	}
	r.emit("", result.Event{Kind: result.RunEnded, Outcome: ended.Outcome()})
	r.finished.Store(true)
	if late := r.panics.Panic(); known == nil && late != nil {
		ended.Tasks = append(ended.Tasks, late.Task())
	}
	return ended
}
