// Package runner runs a graph of tasks, each as soon as the tasks it needs have
// passed, and then undoes what they set up. It knows nothing of Kubernetes.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// Task is one node of the graph.
type Task struct {
	Name   string
	Role   result.Role
	Stage  result.Stage
	Origin result.Origin
	// Needs names the tasks that must pass first.
	Needs []string
	// Finally makes the task run once its needs have ended, however they did, and
	// even if the run was cancelled. Its context is never cancelled.
	Finally bool
	// Shards is how many copies run side by side. Each is run Repeats times in turn, and
	// each time gets Retries more attempts if it does not pass.
	Shards, Repeats, Retries int
	// NeedsCases makes it an error if no case of any shard has run, since an empty selection proves nothing.
	NeedsCases bool
	// Run makes one attempt. When ctx ends it must clean up and return promptly.
	Run func(ctx context.Context, scope *Scope) result.Verdict
}

// Options configure a run.
type Options struct {
	// Sink receives the events. It may be nil. If it panics, the run is stopped.
	Sink result.Sink
	// Parallel, unless 0, is how many tests may run at once. They take turns in the order given.
	Parallel int
	// FailFast cancels the other tasks once one has failed or ended in error.
	FailFast bool
	// FailOnFlaky fails a test that would pass as flaky.
	FailOnFlaky bool
	// Timeout, unless 0, ends the tasks. A test that is running by then has failed.
	Timeout time.Duration
	// Began, if set, is when Timeout started to count, for a caller that has spent some of it.
	Began time.Time
	// Adopt, if set, is offered each removal. One that it takes is not carried out when the run ends.
	Adopt func(Removal) (taken bool)
}

type run struct {
	Options
	tasks   []Task
	index   map[string]int
	results []result.Task
	// caller is the context that Run was given.
	caller context.Context
	stop   context.CancelCauseFunc
	// started and running are of the tasks' goroutines.
	started []bool
	running sync.WaitGroup
	// panics holds those outside the attempts, until the run has finished.
	panics   safe.First
	finished atomic.Bool

	mu       sync.Mutex
	removals []removal
}

// Run runs the tasks and returns when all have ended and been undone.
// It returns an error, having run nothing, if they do not form a valid graph.
//
// A panic in a task is that task's verdict, and is not retried. One in a removal
// or in the Sink adds a last task to the result, with the code "internal-error".
func Run(ctx context.Context, tasks []Task, options Options) (result.Run, error) {
	return runWith(ctx, tasks, options, (*run).schedule)
}

func runWith(ctx context.Context, tasks []Task, options Options, schedule func(*run, context.Context)) (result.Run, error) {
	index, err := indexGraph(tasks)
	if err != nil {
		return result.Run{}, err
	}
	r := &run{Options: options, tasks: tasks, index: index, results: make([]result.Task, len(tasks)), started: make([]bool, len(tasks))}
	r.caller = ctx
	started := time.Now()
	ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, cmp.Or(options.Began, started).Add(options.Timeout), outOfTime(options.Timeout))
		defer cancel()
	}
	planned := make([]result.Planned, len(tasks))
	for i, task := range tasks {
		planned[i] = result.Planned{Name: task.Name, Role: task.Role}
	}
	r.emit("", result.Event{Kind: result.RunStarted, Planned: planned})
	r.guard(func() { schedule(r, ctx) })
	r.running.Wait()
	for i := range tasks {
		r.endUnstarted(ctx, i)
	}
	r.undo(context.WithoutCancel(ctx))
	return r.finish(result.Run{Tasks: r.results, Started: started, Duration: time.Since(started)}), nil
}

func (r *run) emit(task string, event result.Event) {
	if r.Sink == nil {
		return
	}
	event.Time, event.Task = time.Now(), task
	if r.finished.Load() {
		// What outlives the run answers for its own panics.
		r.Sink(event)
		return
	}
	r.guard(func() { r.Sink(event) })
}

// schedule returns once every task has ended.
func (r *run) schedule(ctx context.Context) {
	var (
		done       = make(chan int, len(r.tasks))
		unended    = make([]int, len(r.tasks))
		dependents = make([][]int, len(r.tasks))
		// queue holds the tests that lack only a turn, and since the time from which each has.
		queue []int
		since = map[int]time.Time{}
	)
	start := func(i int, queued time.Duration) {
		r.started[i] = true
		r.running.Go(func() {
			r.runGuarded(ctx, i, queued)
			done <- i
		})
	}
	admit := func(i int) {
		if r.Parallel <= 0 || r.tasks[i].Role != result.Test || r.unmetNeed(r.tasks[i]) != "" {
			start(i, 0)
			return
		}
		at, _ := slices.BinarySearch(queue, i)
		queue, since[i] = slices.Insert(queue, at, i), time.Now()
	}
	for i, task := range r.tasks {
		for _, need := range task.Needs {
			dependents[r.index[need]] = append(dependents[r.index[need]], i)
		}
		unended[i] = len(task.Needs)
		if unended[i] == 0 {
			admit(i)
		}
	}
	turns := r.Parallel
	for range r.tasks {
		for ; turns > 0 && len(queue) > 0; turns, queue = turns-1, queue[1:] {
			start(queue[0], time.Since(since[queue[0]]))
		}
		ended := <-done
		if _, tookTurn := since[ended]; tookTurn {
			turns++
		}
		for _, i := range dependents[ended] {
			unended[i]--
			if unended[i] == 0 {
				admit(i)
			}
		}
	}
}

// runGuarded gives the task a result, whatever happens.
func (r *run) runGuarded(ctx context.Context, i int, queued time.Duration) {
	if p := safe.Catch(func() { r.runTask(ctx, i, queued) }); p != nil {
		r.abort(p)
		task := r.tasks[i]
		r.results[i] = result.Task{Name: task.Name, Role: task.Role, Stage: task.Stage, Origin: task.Origin, Verdict: p.Verdict()}
	}
}

func (r *run) runTask(ctx context.Context, i int, queued time.Duration) {
	task := r.tasks[i]
	ended := result.Task{Name: task.Name, Role: task.Role, Stage: task.Stage, Origin: task.Origin}
	if task.Finally {
		ctx = context.WithoutCancel(ctx)
	}
	switch unmet := r.unmetNeed(task); {
	case unmet != "" && r.results[r.index[unmet]].Outcome != result.Cancelled:
		ended.Outcome = result.Skipped
		ended.Diagnosis = &result.Diagnosis{Code: "need-unmet", State: result.Hopeless, Cause: fmt.Sprintf("needs %q, which did not pass", unmet)}
		// A stage that was itself skipped is no news; the one that stopped it is.
		if need := r.results[r.index[unmet]]; need.Role != result.Test && need.Outcome == result.Skipped {
			ended.Diagnosis = need.Diagnosis
		}
	case unmet != "" || ctx.Err() != nil:
		ended.Verdict = result.Verdict{Outcome: result.Cancelled, Diagnosis: whyStopped(ctx)}
	default:
		ended.Started, ended.Queued = time.Now(), queued
		r.emit(task.Name, result.Event{Kind: result.TaskStarted})
		r.runShards(ctx, i, &ended)
		ended.Duration = time.Since(ended.Started)
	}
	r.results[i] = ended
	r.emit(task.Name, result.Event{Kind: result.TaskEnded, Result: &ended})
	r.failFast(task, ended.Outcome)
}

// unmetNeed names the first need that did not pass. They must all have ended.
func (r *run) unmetNeed(task Task) string {
	for _, name := range task.Needs {
		if r.results[r.index[name]].Outcome != result.Passed && !task.Finally {
			return name
		}
	}
	return ""
}
