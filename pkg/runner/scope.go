package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// Scope connects an attempt to its run.
type Scope struct {
	// Try says which attempt this is.
	Try result.Try
	// Emit stamps an event with the time, the task's name and Try, and passes it on.
	Emit result.Sink

	run  *run
	task int
}

// ErrKept is returned by a removal that has chosen to leave its resource.
var ErrKept = errors.New("kept")

// Defer registers the removal of something that has to outlive the task.
// Removals run after every task has ended, the last registered first, with a
// context that is not cancelled. One that fails or panics becomes a leftover of the task.
func (s *Scope) Defer(resource result.Resource, remove func(context.Context) error) {
	guarded := func(ctx context.Context) error {
		return safe.Call(func() error { return remove(ctx) })
	}
	if adopt := s.run.Adopt; adopt != nil && adopt(Removal{s.run.tasks[s.task].Name, resource, guarded}) {
		return
	}
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.removals = append(s.run.removals, removal{s, resource, guarded})
}

// Removal is what a task has passed to Defer. Its Remove returns a panic as an error.
type Removal struct {
	Task     string
	Resource result.Resource
	Remove   func(context.Context) error
}

type removal struct {
	scope    *Scope
	resource result.Resource
	remove   func(context.Context) error
}

func (r *run) undo(ctx context.Context) {
	for _, entry := range slices.Backward(r.removals) {
		owner := &r.results[entry.scope.task]
		switch err := entry.remove(ctx); {
		case errors.Is(err, ErrKept):
			owner.Kept = append(owner.Kept, entry.resource)
		case err != nil:
			r.panics.Keep(safe.As(err))
			owner.Leftovers = append(owner.Leftovers, result.Leftover{Resource: entry.resource, Cause: err.Error()})
		default:
			entry.scope.Emit(result.Event{Kind: result.Released, Resource: &entry.resource})
		}
	}
}
