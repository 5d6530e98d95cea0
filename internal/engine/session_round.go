package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// round picks, from the whole graph, the tasks that a change reaches.
type round struct {
	*Session
	x      *execution
	all    []runner.Task
	byName map[string]runner.Task
	keys   map[string]string
	// reached holds the tasks whose inputs, or the stages before them, have changed.
	reached, picked map[string]bool
	headStart       headStart
}

// narrow leaves x with the round's tasks. They count as not done until they end.
func (s *Session) narrow(x *execution) *round {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &round{Session: s, x: x, all: x.tasks, byName: map[string]runner.Task{}, keys: x.keys(), reached: map[string]bool{}, picked: map[string]bool{}}
	for _, task := range r.all {
		r.byName[task.Name] = task
	}
	r.forgetDropped()
	r.considerSetup()
	for _, task := range r.all {
		if !task.Finally && r.isReached(task.Name) && !r.stands(task) {
			r.pick(task.Name)
		}
	}
	r.addDependents()
	x.tasks = r.tasks()
	for name := range r.picked {
		delete(s.done, name)
	}
	return r
}

func (r *round) forgetDropped() {
	isDropped := func(name string) bool { _, planned := r.byName[name]; return !planned }
	maps.DeleteFunc(r.done, func(name, _ string) bool { return isDropped(name) })
	maps.DeleteFunc(r.reads, func(name string, _ map[watch.Input]string) bool { return isDropped(name) })
	maps.DeleteFunc(r.failed, func(name string, _ bool) bool { return isDropped(name) })
	maps.DeleteFunc(r.tests, func(name string, _ result.Task) bool { return isDropped(name) })
}

// considerSetup has all steps undone and taken again if any of them, or an image that they run, has changed.
func (r *round) considerSetup() {
	key := r.x.setupKey()
	rebuilt := slices.ContainsFunc(r.x.toBuildForSetup(), func(image string) bool { return r.isReached(buildTask(image)) })
	if r.setupKey != "" && (key != r.setupKey || rebuilt) {
		r.toUndo = cmp.Or(r.toUndo, r.setupPlan)
		maps.DeleteFunc(r.done, func(name, _ string) bool { return name == resetTask || strings.HasPrefix(name, setupPrefix) })
	}
	if r.setupKey, r.setupPlan = key, r.x.Plan; r.toUndo == nil {
		r.done[resetTask] = ""
	}
}

func (r *round) isCurrent(name string) bool {
	for input, digest := range r.reads[name] {
		if r.x.digests[input] != digest {
			return false
		}
	}
	key, done := r.done[name]
	return done && key == r.keys[name]
}

func (r *round) isReached(name string) bool {
	reached, known := r.reached[name]
	if !known {
		reached = !r.isCurrent(name) || slices.ContainsFunc(r.byName[name].Needs, func(need string) bool {
			// A step waits for every build, but considerSetup knows which it uses.
			onlyWaits := strings.HasPrefix(name, setupPrefix) && strings.Contains(need, "build:")
			return r.byName[need].Role != result.Test && !onlyWaits && r.isReached(need)
		})
		r.reached[name] = reached
	}
	return reached
}

// stands reports whether the task is a step that has been taken, and is not taken again.
func (r *round) stands(task runner.Task) bool {
	isStep := task.Role == result.Support && (strings.HasPrefix(task.Name, setupPrefix) || task.Name == resetTask)
	return isStep && r.isCurrent(task.Name) && !isRetaken(task.Name)
}

// pick brings along the tests that the task needs and that have not passed, and a build's hooks.
func (r *round) pick(name string) {
	if r.picked[name] {
		return
	}
	r.picked[name] = true
	for _, need := range r.byName[name].Needs {
		if r.byName[need].Role == result.Test && r.tests[need].Outcome != result.Passed || strings.HasPrefix(need, "before-build:") {
			r.pick(need)
		}
	}
}

// addDependents gives a test that was skipped another chance once a need of its runs again.
func (r *round) addDependents() {
	for count := 0; count != len(r.picked); {
		count = len(r.picked)
		for _, task := range r.all {
			if (task.Finally || r.tests[task.Name].Outcome == result.Skipped) && slices.ContainsFunc(task.Needs, func(need string) bool { return r.picked[need] }) {
				r.picked[task.Name] = true
			}
		}
	}
}

// tasks has the tests that failed last time first.
func (r *round) tasks() (tasks []runner.Task) {
	r.headStart.pending, r.headStart.over = map[string]bool{}, make(chan struct{})
	for _, failed := range []bool{true, false} {
		for _, task := range r.all {
			if !r.picked[task.Name] || r.failed[task.Name] != failed {
				continue
			}
			task.Needs = r.pickedAmong(task.Needs, map[string]bool{})
			if failed && !slices.ContainsFunc(task.Needs, func(need string) bool { return r.byName[need].Role == result.Test }) {
				r.headStart.pending[task.Name] = true
			} else if task.Role == result.Test && len(r.headStart.pending) > 0 {
				task.Run = r.headStart.delay(task.Run)
			}
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// pickedAmong looks through the stages that are left out, so that the order holds.
func (r *round) pickedAmong(needs []string, seen map[string]bool) (picked []string) {
	for _, need := range needs {
		switch {
		case seen[need]:
		case r.picked[need]:
			picked = append(picked, need)
		case r.byName[need].Role != result.Test:
			picked = append(picked, r.pickedAmong(r.byName[need].Needs, seen)...)
		}
		seen[need] = true
	}
	return picked
}

func (r *round) note(event result.Event) {
	r.headStart.note(event)
	if event.Kind != result.TaskEnded {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	task := *event.Result
	if task.Outcome == result.Passed || task.Role == result.Test && task.Outcome != result.Cancelled {
		r.done[task.Name] = r.keys[task.Name]
	}
	if task.Role == result.Test {
		task.Attempts, task.Kept = nil, nil
		r.tests[task.Name], r.failed[task.Name] = task, task.Outcome.Bad() || r.failed[task.Name] && task.Outcome != result.Passed
	}
}

// withStanding adds the tests that did not run as they last ended, so that a round never looks better than the suite is.
func (r *round) withStanding(run result.Run) result.Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	ended := maps.Clone(r.tests)
	for _, task := range run.Tasks {
		ended[task.Name] = task
	}
	run.Tasks = nil
	for _, task := range r.all {
		if result, known := ended[task.Name]; known {
			run.Tasks = append(run.Tasks, result)
		}
	}
	return run
}
