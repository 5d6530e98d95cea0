package memo

import (
	"context"
	"sync"
	"time"
)

// Latest shares reads among callers who each need one that began no earlier than their call. Its zero value is ready.
type Latest[K comparable, V any] struct {
	mu    sync.Mutex
	reads map[K]*latestRead[V]
}

type latestRead[V any] struct {
	// turn is held by whoever uses the fields below it.
	turn  chan struct{}
	began time.Time
	value V
}

// Get calls read, unless another caller has begun to since this call, and has succeeded.
func (l *Latest[K, V]) Get(ctx context.Context, key K, read func(context.Context) (V, error)) (V, error) {
	var none V
	asked, last := time.Now(), l.readOf(key)
	select {
	case last.turn <- struct{}{}:
		defer func() { <-last.turn }()
	case <-ctx.Done():
		return none, ctx.Err()
	}
	if last.began.After(asked) {
		return last.value, nil
	}
	began := time.Now()
	value, err := read(ctx)
	if err != nil {
		return none, err
	}
	last.began, last.value = began, value
	return value, nil
}

func (l *Latest[K, V]) readOf(key K) *latestRead[V] {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reads == nil {
		l.reads = map[K]*latestRead[V]{}
	}
	if l.reads[key] == nil {
		l.reads[key] = &latestRead[V]{turn: make(chan struct{}, 1)}
	}
	return l.reads[key]
}
