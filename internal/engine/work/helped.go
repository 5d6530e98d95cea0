package work

import (
	"maps"
	"sync"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
)

// Helped has the workloads and releases that the loop has put its helper into. Its zero value is empty.
type Helped struct {
	mu  sync.Mutex
	all map[owner.Key]HelpedBy
}

// HelpedBy says which deployment that was, and whether the loop has also created the thing.
type HelpedBy struct {
	Deployment graph.ID
	IsOwn      bool
}

// Note adds one.
func (h *Helped) Note(holder owner.Key, by HelpedBy) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.all == nil {
		h.all = map[owner.Key]HelpedBy{}
	}
	h.all[holder] = by
}

// All is a copy.
func (h *Helped) All() map[owner.Key]HelpedBy {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.all)
}
