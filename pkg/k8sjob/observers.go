package k8sjob

import (
	"context"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/safe"
)

// observerLinger is how long watches stay open with no Run to use them, so that Jobs which follow each other share them.
const observerLinger = 5 * time.Second

// observerPool shares one observer among the Runs of a scope, and stops it when they are over.
type observerPool struct {
	// start begins an observer's goroutines, which end with the context.
	start   func(context.Context, scope, *observer, *sync.WaitGroup)
	running sync.WaitGroup

	mu     sync.Mutex
	shared map[scope]*sharedObserver
}

type sharedObserver struct {
	*observer
	scope scope
	// stopped ends when the observer does. Its cause is a *safe.Panic if that was the reason.
	stopped context.Context
	stop    context.CancelCauseFunc

	users int
	// linger runs while there are no users.
	linger *time.Timer
}

// panicked returns the panic that stopped the observer, or nil.
func (s *sharedObserver) panicked() *safe.Panic { return safe.As(context.Cause(s.stopped)) }

// acquire returns the scope's observer, which must be released.
func (p *observerPool) acquire(s scope) *sharedObserver {
	p.mu.Lock()
	defer p.mu.Unlock()
	shared := p.shared[s]
	if shared == nil {
		shared = &sharedObserver{observer: newObserver(), scope: s}
		shared.stopped, shared.stop = context.WithCancelCause(context.Background())
		ctx := safe.WithHandler(shared.stopped, func(cause *safe.Panic) { shared.stop(cause) })
		p.start(ctx, s, shared.observer, &p.running)
		p.shared[s] = shared
	}
	shared.users++
	shared.stopLingering()
	return shared
}

func (s *sharedObserver) stopLingering() {
	if s.linger != nil {
		s.linger.Stop()
		s.linger = nil
	}
}

func (p *observerPool) release(shared *sharedObserver) {
	p.mu.Lock()
	defer p.mu.Unlock()
	shared.users--
	if shared.users > 0 {
		return
	}
	var linger *time.Timer
	linger = time.AfterFunc(observerLinger, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		// A user may have come between the timer's firing and the lock.
		if shared.linger == linger {
			p.remove(shared)
		}
	})
	shared.linger = linger
}

// discard gives the scope's next Run a new observer.
func (p *observerPool) discard(shared *sharedObserver) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.remove(shared)
}

// remove needs the lock.
func (p *observerPool) remove(shared *sharedObserver) {
	shared.stopLingering()
	shared.stop(nil)
	if p.shared[shared.scope] == shared {
		delete(p.shared, shared.scope)
	}
}

// close returns once every observer has stopped.
func (p *observerPool) close() {
	p.mu.Lock()
	for _, shared := range p.shared {
		p.remove(shared)
	}
	p.mu.Unlock()
	p.running.Wait()
}
