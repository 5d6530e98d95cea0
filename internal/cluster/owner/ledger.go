package owner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/pkg/result"
)

// Key names an object, a Helm release or a port-forward. Only one thing has a key at a time.
type Key struct{ Group, Kind, Namespace, Name string }

// KeyOf is the key of the object that r names.
func KeyOf(r objects.Ref) Key {
	return Key{Group: r.GroupVersionKind.Group, Kind: r.Kind(), Namespace: r.Namespace, Name: r.Name}
}

// NamespaceKey is the key of a namespace.
func NamespaceKey(name string) Key { return Key{Kind: "Namespace", Name: name} }

// Entry is something that a run has created and has to remove.
type Entry struct {
	Key Key
	// UID tells the object from a later one with the same key. It is empty where there is none to be had.
	UID types.UID
	// Resource is how the user is told of it.
	Resource result.Resource
	Remove   func(context.Context) error
	// HandOver gives the thing up if a workload that outlasts the run needs it. It may be nil, except in what Entries returns.
	// The workloads and releases in ignored do not count.
	HandOver func(ctx context.Context, ignored map[Key]bool) (stays bool, err error)
	// EndsWithProcess is set for what cannot be kept, such as a port-forward.
	EndsWithProcess bool
}

// Ledger lists what a run has to remove, in the order of creation, and which Creator made each.
// Its zero value is ready, and its methods may be called concurrently.
type Ledger[Creator comparable] struct {
	mu    sync.Mutex
	lines []*line[Creator]
}

type line[Creator comparable] struct {
	Entry
	creator Creator
}

// Account is one creator's access to a Ledger.
type Account interface {
	// Add replaces an entry with the same key: that thing was gone, or this one could not have been created.
	Add(Entry)
	// Holds reports whether any creator has an entry with that key.
	Holds(Key) bool
}

type account[Creator comparable] struct {
	ledger  *Ledger[Creator]
	creator Creator
}

// For opens a creator's account.
func (l *Ledger[Creator]) For(creator Creator) Account { return account[Creator]{l, creator} }

func (a account[Creator]) Add(entry Entry) {
	l := a.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = slices.DeleteFunc(l.lines, func(old *line[Creator]) bool { return old.Key == entry.Key })
	l.lines = append(l.lines, &line[Creator]{entry, a.creator})
}

func (a account[Creator]) Holds(key Key) bool {
	l := a.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.lines, func(held *line[Creator]) bool { return held.Key == key })
}

// Entries lists those that match, the oldest first. What has been removed or handed over leaves the ledger.
func (l *Ledger[Creator]) Entries(matches func(Creator, Key) bool) []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	var entries []Entry
	for _, held := range l.lines {
		if matches(held.creator, held.Key) {
			entry := held.Entry
			entry.Remove = func(ctx context.Context) error { return l.remove(ctx, held) }
			entry.HandOver = func(ctx context.Context, ignored map[Key]bool) (bool, error) { return l.handOver(ctx, held, ignored) }
			entries = append(entries, entry)
		}
	}
	return entries
}

// current is what a creator has under a key by now, or nil. An object may have been made anew since its entry was listed.
func (l *Ledger[Creator]) current(creator Creator, key Key) *line[Creator] {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, held := range l.lines {
		if held.creator == creator && held.Key == key {
			return held
		}
	}
	return nil
}

func (l *Ledger[Creator]) remove(ctx context.Context, listed *line[Creator]) error {
	held := l.current(listed.creator, listed.Key)
	if held == nil {
		return nil
	}
	if err := held.Remove(ctx); err != nil {
		return err
	}
	l.strike(held)
	return nil
}

func (l *Ledger[Creator]) handOver(ctx context.Context, listed *line[Creator], ignored map[Key]bool) (stays bool, err error) {
	held := l.current(listed.creator, listed.Key)
	if held == nil || held.HandOver == nil {
		return false, nil
	}
	stays, err = held.HandOver(ctx, ignored)
	if stays {
		l.strike(held)
	}
	return stays, err
}

func (l *Ledger[Creator]) strike(held *line[Creator]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = slices.DeleteFunc(l.lines, func(other *line[Creator]) bool { return other == held })
}

// HandOverNow gives up the entries that match and that a workload which outlasts the run needs, other than the ignored ones.
func (l *Ledger[Creator]) HandOverNow(ctx context.Context, sink result.Sink, ignored map[Key]bool, matches func(Creator, Key) bool) error {
	for _, entry := range l.Entries(matches) {
		stays, err := entry.HandOver(ctx, ignored)
		if err != nil {
			return fmt.Errorf("cannot remove %s: %w", entry.Resource, err)
		}
		if stays {
			sink(result.Event{Kind: result.Released, Resource: &entry.Resource})
		}
	}
	return nil
}

// RemoveNow removes the entries that match, the latest first. One that fails stays in the ledger, to be tried again at the end.
func (l *Ledger[Creator]) RemoveNow(ctx context.Context, sink result.Sink, matches func(Creator, Key) bool) error {
	var failures []error
	for _, entry := range slices.Backward(l.Entries(matches)) {
		if err := entry.Remove(ctx); err != nil {
			failures = append(failures, fmt.Errorf("cannot remove %s: %w", entry.Resource, err))
			continue
		}
		sink(result.Event{Kind: result.Released, Resource: &entry.Resource})
	}
	return errors.Join(failures...)
}
