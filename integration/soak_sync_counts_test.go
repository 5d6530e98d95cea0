//go:build integration

package integration

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

const (
	countOfEdits       = "edits"
	countOfSynced      = "rounds: synced"
	countOfRebuilt     = "rounds: rebuilt"
	countOfFreshBuilds = "fresh builds compared"
)

// syncCounts says how often each thing has happened, in all stories together.
type syncCounts struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *syncCounts) add(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		// These two are worth showing even if they stay at 0.
		c.counts = map[string]int{countOfSynced: 0, countOfRebuilt: 0}
	}
	c.counts[name]++
}

func (c *syncCounts) of(name string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.counts[name]
}

func (c *syncCounts) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintf(&text, "%6d  %s\n", c.counts[name], name)
	}
	return text.String()
}
