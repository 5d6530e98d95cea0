package process

import (
	"context"
	"sync"
)

// Tracker knows whether any command is running under a context. Its zero value is ready.
type Tracker struct {
	// running is held for reading by each command.
	running sync.RWMutex
}

type trackerKey struct{}

// Track returns a context whose commands t knows of.
func (t *Tracker) Track(ctx context.Context) context.Context {
	return context.WithValue(ctx, trackerKey{}, t)
}

// Wait is for a process that is about to exit. It returns once no command is running, and none starts afterwards.
func (t *Tracker) Wait() { t.running.Lock() }

// track tells the context's Tracker, if it has one, of a command.
func track(ctx context.Context) (ended func()) {
	t, isTracked := ctx.Value(trackerKey{}).(*Tracker)
	if !isTracked {
		return func() {}
	}
	t.running.RLock()
	return t.running.RUnlock
}
