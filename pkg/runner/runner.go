// Package runner runs a graph of tasks, each as soon as the tasks it needs have
// passed, and then undoes what they set up. It knows nothing of Kubernetes.
package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/pkg/result"
)

// Task is one node of the graph.
type Task struct {
	Name string
	Role result.Role
	// Needs names the tasks that must pass first.
	Needs []string
	// Finally makes the task run once its needs have ended, however they did, and
	// even if the run was cancelled. Its context is never cancelled.
	Finally bool
	// Run does the work. When ctx ends it must clean up and return promptly.
	Run func(ctx context.Context, scope *Scope) result.Verdict
}

// Scope connects a task to its run.
type Scope struct {
	// Emit stamps an event with the time and the task's name, and passes it on.
	Emit result.Sink

	run  *run
	task int
}

// ErrKept is returned by a removal that has chosen to leave its resource.
var ErrKept = errors.New("kept")

// Defer registers the removal of something that has to outlive the task.
// Removals run after every task has ended, the last registered first, with a
// context that is not cancelled. One that fails becomes a leftover of the task.
func (s *Scope) Defer(resource result.Resource, remove func(context.Context) error) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.removals = append(s.run.removals, removal{s, resource, remove})
}

type removal struct {
	scope    *Scope
	resource result.Resource
	remove   func(context.Context) error
}

// Options configure a run.
type Options struct {
	// Sink receives the events. It may be nil.
	Sink result.Sink
	// FailFast cancels the other tasks once one has failed or ended in error.
	FailFast bool
}

type run struct {
	tasks   []Task
	index   map[string]int
	sink    result.Sink
	results []result.Task
	ended   []chan struct{}

	mu       sync.Mutex
	removals []removal
}

// Run runs the tasks and returns when all have ended and been undone.
// It returns an error, having run nothing, if they do not form a valid graph.
func Run(ctx context.Context, tasks []Task, options Options) (result.Run, error) {
	index, err := indexGraph(tasks)
	if err != nil {
		return result.Run{}, err
	}
	r := &run{
		tasks: tasks, index: index, sink: options.Sink,
		results: make([]result.Task, len(tasks)), ended: make([]chan struct{}, len(tasks)),
	}
	for i := range tasks {
		r.ended[i] = make(chan struct{})
	}
	started := time.Now()
	var running sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for i := range tasks {
		running.Go(func() {
			if r.runTask(ctx, i); options.FailFast && r.results[i].Outcome != result.Passed {
				cancel()
			}
		})
	}
	running.Wait()
	r.undo(context.WithoutCancel(ctx))
	return result.Run{Tasks: r.results, Started: started, Duration: time.Since(started)}, nil
}

func (r *run) runTask(ctx context.Context, i int) {
	defer close(r.ended[i])
	task := r.tasks[i]
	scope := &Scope{run: r, task: i, Emit: func(event result.Event) {
		if r.sink != nil {
			event.Time, event.Task = time.Now(), task.Name
			r.sink(event)
		}
	}}
	ended := result.Task{Name: task.Name, Role: task.Role}
	unmet := r.awaitNeeds(task)
	if task.Finally {
		ctx = context.WithoutCancel(ctx)
	}
	switch {
	case ctx.Err() != nil:
		ended.Outcome = result.Cancelled
	case unmet != nil:
		ended.Outcome = result.Skipped
		ended.Diagnosis = &result.Diagnosis{
			Code: "need-unmet", State: result.Hopeless, Cause: fmt.Sprintf("needs %q, which did not pass", unmet.Name),
		}
	default:
		ended.Started = time.Now()
		scope.Emit(result.Event{Kind: result.TaskStarted})
		ended.Verdict = guarded(ctx, task, scope)
		ended.Duration = time.Since(ended.Started)
	}
	r.results[i] = ended
	scope.Emit(result.Event{Kind: result.TaskEnded, Result: &ended})
}

// awaitNeeds returns the first need that did not pass, or nil.
func (r *run) awaitNeeds(task Task) *result.Task {
	for _, name := range task.Needs {
		need := r.index[name]
		<-r.ended[need]
		if r.results[need].Outcome != result.Passed && !task.Finally {
			return &r.results[need]
		}
	}
	return nil
}

// guarded keeps a bug in one task from costing the others their clean-up.
func guarded(ctx context.Context, task Task, scope *Scope) (verdict result.Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			verdict = result.Verdict{Outcome: result.Error, Diagnosis: &result.Diagnosis{
				Code: "internal-error", State: result.Hopeless, Cause: fmt.Sprintf("internal error: %v", cause),
				Evidence: []string{string(debug.Stack())}, Fix: "Report this as a bug.",
			}}
		}
	}()
	return task.Run(ctx, scope)
}

func (r *run) undo(ctx context.Context) {
	for _, entry := range slices.Backward(r.removals) {
		owner := &r.results[entry.scope.task]
		if err := entry.remove(ctx); errors.Is(err, ErrKept) {
			owner.Kept = append(owner.Kept, entry.resource)
			continue
		} else if err != nil {
			owner.Leftovers = append(owner.Leftovers, result.Leftover{Resource: entry.resource, Cause: err.Error()})
			continue
		}
		entry.scope.Emit(result.Event{Kind: result.Released, Resource: &entry.resource})
	}
}
