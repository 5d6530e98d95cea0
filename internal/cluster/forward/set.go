package forward

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/verify/verify/internal/cluster/objects"
)

// Set holds the forwards that Modes find in an application. Each keeps its local port for as long as its target exists.
// Its zero value is ready.
type Set struct {
	mu    sync.Mutex
	found map[targetKey]*Forwarder
	// own counts the forwards that the config has asked for, which the Set does not repeat.
	own map[targetKey]int
}

type targetKey struct{ kind, namespace, name, port string }

func (t Target) key() targetKey { return targetKey{t.Ref.Kind(), t.Ref.Namespace, t.Ref.Name, t.Port} }

// NoteOwn says that a step forwards the target, until forget is called.
func (s *Set) NoteOwn(target Target) (forget func()) {
	count := func(change int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.own == nil {
			s.own = map[targetKey]int{}
		}
		s.own[target.key()] += change
	}
	count(1)
	return func() { count(-1) }
}

func (s *Set) isOwn(target Target) bool {
	byName := Target{Ref: target.Ref, Port: target.portName}
	return s.own[target.key()] > 0 || s.own[byName.key()] > 0
}

// Update forwards the ports that the modes find in those objects, and ends the forwards of ports that have gone.
// A port that cannot be forwarded is only a warning, since nothing in the config relies on it.
func (s *Set) Update(ctx context.Context, client objects.Client, modes Modes, application []objects.Ref) error {
	targets, err := modes.findTargets(ctx, client, application)
	if err != nil {
		return err
	}
	if len(targets) == 0 && modes.FindsPorts() {
		client.Sink.Progressf("--port-forward finds no such port in the application")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	targets = slices.DeleteFunc(targets, s.isOwn)
	for key, forwarder := range s.found {
		if !slices.ContainsFunc(targets, func(target Target) bool { return target.key() == key }) {
			forwarder.Close()
			delete(s.found, key)
			client.Sink.Progressf("no longer forwarding %s", forwarder.listener.Addr())
		}
	}
	for _, target := range targets {
		if s.found[target.key()] == nil {
			s.open(ctx, client, target)
		}
	}
	return nil
}

func (s *Set) open(ctx context.Context, client objects.Client, target Target) {
	port, _ := strconv.Atoi(target.Port) // Modes give numbers
	listener, err := ListenNear(ctx, Loopback, port)
	if err != nil {
		client.Sink.Warnf("cannot forward to %s: %v", target.Ref, err)
		return
	}
	if s.found == nil {
		s.found = map[targetKey]*Forwarder{}
	}
	s.found[target.key()] = startUnconnected(ctx, client, target, listener)
	client.Sink.Progressf("forwarding %s to %s, port %s", listener.Addr(), target.Ref, target.Port)
}

// IsEmpty reports whether the Set forwards nothing itself.
func (s *Set) IsEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.found) == 0
}

// Close ends the Set's forwards.
func (s *Set) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, forwarder := range s.found {
		forwarder.Close()
	}
	s.found = nil
}

// findTargets puts Services first, so that they get the local ports of their own numbers.
func (m Modes) findTargets(ctx context.Context, client objects.Client, application []objects.Ref) ([]Target, error) {
	var services, workloads []Target
	for _, r := range application {
		if !m.covers(r) {
			continue
		}
		found, err := client.Find(ctx, r)
		if err != nil {
			return nil, err
		}
		for _, object := range found {
			targets, err := m.targetsIn(r.One(object), object)
			if err != nil {
				return nil, err
			}
			if r.IsWorkload() {
				workloads = append(workloads, targets...)
			} else {
				services = append(services, targets...)
			}
		}
	}
	return slices.Concat(services, workloads), nil
}
