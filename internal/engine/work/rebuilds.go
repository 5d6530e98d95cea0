package work

import (
	"sync"

	"github.com/verify/verify/internal/engine/graph"
)

// Rebuilds says which builds have to do without the cache. A request outlasts a round that is cancelled. Its zero value has none.
type Rebuilds struct {
	mu sync.Mutex
	// done has the builds that have passed since the last request. It is nil before the first.
	done map[graph.ID]bool
}

// RequestAll has each build do without the cache until it has passed once.
func (r *Rebuilds) RequestAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done = map[graph.ID]bool{}
}

// IsDue reports whether the build has to do without the cache.
func (r *Rebuilds) IsDue(build graph.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.done != nil && !r.done[build]
}

// NoteDone says that the build has passed.
func (r *Rebuilds) NoteDone(build graph.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.done != nil {
		r.done[build] = true
	}
}
