package engine

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
)

// IsAttached reports whether a Run that was to stay attached has left a tail or a port-forward running.
func (s *Session) IsAttached() bool { return s.tail != nil || len(s.forwards()) > 0 }

// Detach ends those.
func (s *Session) Detach(ctx context.Context) {
	s.stopTail()
	for _, entry := range s.forwards() {
		_ = entry.Remove(ctx) // it ends with the process anyway
	}
}

func (s *Session) forwards() []owner.Entry {
	entries := s.state.Ledger.Entries(func(graph.ID, owner.Key) bool { return true })
	return slices.DeleteFunc(entries, func(entry owner.Entry) bool { return !entry.EndsWithProcess })
}
