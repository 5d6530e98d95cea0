package engine

import (
	"maps"
	"slices"
	"sync"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/tail"
	"github.com/verify/verify/pkg/result"
)

// state is what the tasks of a run have brought about. A Session carries it from round to round.
type state struct {
	objects objects.Client
	tail    *tail.Tail

	mu             sync.Mutex
	built, yielded map[string]string
	// application is what has been deployed, created or waited for.
	application []objects.Ref
	// deployed has what each deploy task waits for, and declared all that it puts into the cluster.
	deployed map[string][]objects.Ref
	declared map[string][]result.Resource
	// outcomes holds those of the tasks that have ended, and testsFailed says that a test is among the unsuccessful.
	outcomes    map[result.Outcome]bool
	testsFailed bool
	// midway says that a session is going on, in which --keep spares nothing.
	midway bool
}

func newState() *state {
	return &state{
		built: map[string]string{}, yielded: map[string]string{}, outcomes: map[result.Outcome]bool{},
		deployed: map[string][]objects.Ref{}, declared: map[string][]result.Resource{},
	}
}

func (s *state) stopTail() {
	if s.tail != nil {
		s.tail.Close()
	}
}

func (s *state) noteEnd(task result.Task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[task.Outcome] = true
	s.testsFailed = s.testsFailed || task.Role == result.Test && task.Outcome.Bad()
}

func (s *state) track(r objects.Ref) {
	if s.tail != nil {
		s.tail.Follow(r)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.application, func(other objects.Ref) bool { return other.Namespace == r.Namespace && other.String() == r.String() }) {
		s.application = append(s.application, r)
	}
}

func (s *state) deployedRefs(keep func(objects.Ref) bool) (refs []objects.Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, task := range slices.Sorted(maps.Keys(s.deployed)) {
		refs = append(refs, s.deployed[task]...)
	}
	return slices.DeleteFunc(refs, func(r objects.Ref) bool { return !keep(r) })
}
