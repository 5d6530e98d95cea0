package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// ledger holds the removals of what outlasts a round, in the order of creation.
type ledger struct {
	mu       sync.Mutex
	removals []*runner.Removal
}

// add replaces an earlier removal of the same name: that resource was gone, or this one could not have been created.
func (l *ledger) add(removal runner.Removal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.removals = append(slices.DeleteFunc(l.removals, func(old *runner.Removal) bool { return old.Resource.String() == removal.Resource.String() }), &removal)
}

func (l *ledger) all() []*runner.Removal {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.removals)
}

func (l *ledger) holds(resource result.Resource) bool {
	return slices.ContainsFunc(l.all(), func(r *runner.Removal) bool { return r.Resource.String() == resource.String() })
}

// undo carries some removals out now, the latest first. One that fails stays for the end.
func (l *ledger) undo(ctx context.Context, sink result.Sink, due func(runner.Removal) bool) (err error) {
	for _, removal := range slices.Backward(l.all()) {
		if !due(*removal) {
			continue
		}
		if failure := removal.Remove(ctx); failure != nil {
			err = errors.Join(err, fmt.Errorf("cannot remove %s: %w", removal.Resource, failure))
			continue
		}
		sink(result.Event{Kind: result.Released, Resource: &removal.Resource})
		l.mu.Lock()
		l.removals = slices.DeleteFunc(l.removals, func(other *runner.Removal) bool { return other == removal })
		l.mu.Unlock()
	}
	return err
}
