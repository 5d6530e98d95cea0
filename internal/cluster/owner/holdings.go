package owner

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// Holdings are the objects and releases that name this process as their holder, whoever created them.
// Its zero value is ready, and its methods may be called concurrently. It ends with Release.
type Holdings struct {
	mu       sync.Mutex
	subjects []Subject
	turns    map[Key]*sync.Mutex
	// configs are the ConfigMaps and Secrets as this process has last written them.
	configs map[Key]manifest.Object
	// isLarge is known of the objects that this process has written.
	isLarge map[Key]bool
	// stopHeartbeat is nil while none is running.
	stopHeartbeat func()
}

// Turn makes the tasks of one run work on a thing one after another. The caller ends its turn.
func (h *Holdings) Turn(key Key) (end func()) {
	h.mu.Lock()
	if h.turns == nil {
		h.turns = map[Key]*sync.Mutex{}
	}
	if h.turns[key] == nil {
		h.turns[key] = &sync.Mutex{}
	}
	turn := h.turns[key]
	h.mu.Unlock()
	turn.Lock()
	return turn.Unlock
}

// add comes before the request that marks the thing, whose reply may be lost.
func (h *Holdings) add(ctx context.Context, c objects.Client, s Subject) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.ContainsFunc(h.subjects, func(held Subject) bool { return held.Key == s.Key }) {
		h.subjects = append(h.subjects, s)
	}
	if h.stopHeartbeat != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var beating sync.WaitGroup
	beating.Go(safe.Func(ctx, func() { h.beat(ctx, c.For(func(result.Event) {})) }))
	h.stopHeartbeat = func() {
		cancel()
		beating.Wait()
	}
}

// drop is for a thing that is gone, or that another run has.
func (h *Holdings) drop(key Key) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subjects = slices.DeleteFunc(h.subjects, func(held Subject) bool { return held.Key == key })
	delete(h.configs, key)
	delete(h.isLarge, key)
}

func (h *Holdings) all() []Subject {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.subjects)
}

func (h *Holdings) noteWritten(r objects.Ref, object manifest.Object) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.configs == nil {
		h.configs, h.isLarge = map[Key]manifest.Object{}, map[Key]bool{}
	}
	h.isLarge[KeyOf(r)] = isLarge(object)
	if isConfig(r) {
		h.configs[KeyOf(r)] = object
	}
}

// writtenConfigs are the ConfigMaps and Secrets that the run has written so far, as the server returned them.
func (h *Holdings) writtenConfigs() []manifest.Object {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.configs))
}

// Release lets go of all that is still held, so that a run on any machine may have it. It warns of what it could not.
func (h *Holdings) Release(ctx context.Context, c objects.Client) {
	h.mu.Lock()
	held, stopHeartbeat := h.subjects, h.stopHeartbeat
	h.subjects, h.stopHeartbeat = nil, nil
	h.mu.Unlock()
	if stopHeartbeat != nil {
		stopHeartbeat()
	}

	const writesAtOnce = 16
	var writes errgroup.Group
	writes.SetLimit(writesAtOnce)
	failures := make([]error, len(held))
	for i, s := range held {
		writes.Go(func() error {
			failures[i] = safe.Call(func() error {
				_, err := s.Remark(ctx, c, unheldIfOurs)
				return err
			})
			return nil
		})
	}
	_ = writes.Wait() // failures has the errors
	for i, err := range failures {
		if err != nil {
			c.Sink.Warnf("%s is still marked as in use, which `verify clean --run-id` ends: %v", held[i], err)
		}
	}
}

// unheldIfOurs keeps the holder of a pending release, by which the next run knows that nobody is working on it.
func unheldIfOurs(found *Found) (marks.Marks, error) {
	if !isHeldHere(found.Marks) || found.IsPending() {
		return found.Marks, nil
	}
	return found.Marks.Unheld(), nil
}
