// Package warm starts a test's Job ahead of its turn, and holds it at a gate.
//
// A held Job is used once. It gets the files of its round when it is let through, and reports its exit over an open stream.
// The Job is otherwise run as any other is, and whatever the stream does not settle is judged from that.
package warm

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/result"
)

const (
	// MostHeld bounds the Jobs that wait at once, since each takes the resources that its test asks for.
	MostHeld = 8
	// longestHold gives those back while nobody saves anything.
	longestHold = time.Hour
)

// Pool holds Jobs. Its zero value is ready, and it must be closed. Its methods may be called concurrently.
type Pool struct {
	running     sync.WaitGroup
	unreachable unreachableRoutes

	mu        sync.Mutex
	held      []*slot
	leftovers []result.Leftover
	// isCrowded says that held Jobs have been in the way of other pods.
	isCrowded bool
}

// Round is what a pool needs of the round that uses it.
type Round struct {
	executor.Clients
	Helper *helper.Installer
	// Site gives the place for the helper in a namespace.
	Site        func(namespace string) helper.Site
	HelperImage string
	// BuildOf is as that of live.Loop.
	BuildOf func(reference string) helper.Build
	// Routes are those of the Services that the round has just deployed.
	Routes *Routes
	// AttachesObjects says that a report wants the Job and the pod of a test that fails.
	AttachesObjects bool
	// OnExit is needed only by Run. It is told at once what a plain exit means, unless the pod turns out to have been disturbed.
	OnExit func(result.Outcome)
}

// Prepare starts the test's Job, unless one is held already. It does nothing for a test that cannot be held, and does not wait for the pod.
// With isBeforeDeployment, it leaves out a Job that may need what is about to be deployed.
func (p *Pool) Prepare(ctx context.Context, test executor.Test, compose Compose, round Round, isBeforeDeployment bool) {
	wanted, err := describe(test, compose, round)
	if err == nil {
		err = wanted.checkAhead(isBeforeDeployment)
	}
	if err != nil {
		klog.FromContext(ctx).V(2).Info("Not kept warm", "test", test.Name, "why", err)
		return
	}
	p.discard(func(s *slot) bool { return s.test == wanted.test && s.key != wanted.key || s.hasEnded() })
	p.mu.Lock()
	isNeedless := p.isCrowded || len(p.held) >= MostHeld || slices.ContainsFunc(p.held, wanted.fits)
	p.mu.Unlock()
	if isNeedless {
		return
	}
	started, err := p.start(ctx, wanted, round, true)
	if err != nil {
		klog.FromContext(ctx).V(2).Info("Not kept warm", "test", test.Name, "why", err)
		return
	}
	p.putBack(started)
}

func (p *Pool) putBack(s *slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held = append(p.held, s)
}

// take is nil if no Job is held for that.
func (p *Pool) take(wanted *description) *slot {
	p.discard(func(s *slot) bool { return s.test == wanted.test && s.key != wanted.key || s.hasEnded() })
	p.mu.Lock()
	defer p.mu.Unlock()
	at := slices.IndexFunc(p.held, wanted.fits)
	if at < 0 {
		return nil
	}
	taken := p.held[at]
	p.held = slices.Delete(p.held, at, at+1)
	return taken
}

// discard has the Jobs deleted in the background.
func (p *Pool) discard(matches func(*slot) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held = slices.DeleteFunc(p.held, func(s *slot) bool {
		if !matches(s) {
			return false
		}
		s.release()
		return true
	})
}

// Retain discards the Jobs of the tests that keep rejects.
func (p *Pool) Retain(keep func(test string) bool) {
	p.discard(func(s *slot) bool { return !keep(s.test.name) })
}

// NoteDeployed says that the Services may have changed since the held Jobs got their variables.
func (p *Pool) NoteDeployed() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.held {
		s.mayLackLinks.Store(true)
	}
}

// ExpectChange discards the Jobs with services, which may have read something from the application as it was.
func (p *Pool) ExpectChange() {
	p.discard(func(s *slot) bool { return s.hasServices })
}

// MakeRoom stops holding Jobs for good, since they may be what another pod is waiting for. It reports whether it held any.
func (p *Pool) MakeRoom() (hadAny bool) {
	p.discard(func(*slot) bool {
		hadAny, p.isCrowded = true, true
		return true
	})
	return hadAny
}

// Close returns once all Jobs are gone, and lists those that could not be removed.
func (p *Pool) Close() []result.Leftover {
	p.discard(func(*slot) bool { return true })
	p.running.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.leftovers)
}
