// Package memo does a piece of work once for all who need it, unless it fails.
package memo

import (
	"context"
	"sync"
)

// Map remembers the result of each key's first success. Its zero value is ready for use.
type Map[K comparable, V any] struct {
	mu       sync.Mutex
	attempts map[K]*attempt[V]
}

// Value is a Map for a single piece of work.
type Value[V any] struct{ only Map[struct{}, V] }

// Get is as Map's.
func (v *Value[V]) Get(ctx context.Context, work func(context.Context) (V, error)) (V, error) {
	return v.only.Get(ctx, struct{}{}, work)
}

type attempt[V any] struct {
	ended chan struct{}
	value V
	err   error
	// conclusive is false if the work panicked or was cancelled, which says nothing about what others would get.
	conclusive bool
}

// Get returns the remembered value, or shares the outcome of an attempt that is in flight, or else calls work.
// A failure is forgotten at once. If the attempt's own caller gives up, one of those who waited takes over.
func (m *Map[K, V]) Get(ctx context.Context, key K, work func(context.Context) (V, error)) (V, error) {
	for {
		current, isNew := m.join(key)
		if isNew {
			m.run(ctx, key, current, work)
			return current.value, current.err
		}
		select {
		case <-current.ended:
			if current.conclusive {
				return current.value, current.err
			}
		case <-ctx.Done():
			var none V
			return none, ctx.Err()
		}
	}
}

func (m *Map[K, V]) join(key K) (current *attempt[V], isNew bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if existing := m.attempts[key]; existing != nil {
		return existing, false
	}
	if m.attempts == nil {
		m.attempts = map[K]*attempt[V]{}
	}
	m.attempts[key] = &attempt[V]{ended: make(chan struct{})}
	return m.attempts[key], true
}

func (m *Map[K, V]) run(ctx context.Context, key K, current *attempt[V], work func(context.Context) (V, error)) {
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if !current.conclusive || current.err != nil {
			delete(m.attempts, key)
		}
		close(current.ended)
	}()
	current.value, current.err = work(ctx)
	current.conclusive = current.err == nil || ctx.Err() == nil
}
