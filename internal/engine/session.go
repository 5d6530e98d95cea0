// Package engine runs plans. A run is one round, and the dev loop is several, each of which redoes only what has changed.
package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/verify/verify/internal/cluster/tail"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/live"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
)

// Watcher knows the content of inputs. *watch.Watcher is one.
type Watcher interface {
	// Track replaces the inputs that are followed, and gives their digests.
	Track([]watch.Input) graph.Digests
	// Digest follows one more input.
	Digest(watch.Input) string
	// Version grows with each new input and each change.
	Version() int
}

// NoWatcher is for a session of one round, which has nothing to compare digests with.
type NoWatcher struct{}

// Track implements Watcher.
func (NoWatcher) Track([]watch.Input) graph.Digests { return nil }

// Digest implements Watcher.
func (NoWatcher) Digest(watch.Input) string { return "" }

// Version implements Watcher.
func (NoWatcher) Version() int { return 0 }

// Session runs one plan after another. It ends with Run or End. Its methods are called one at a time.
type Session struct {
	env     *Env
	watcher Watcher
	// digests stand for the inputs as they were when the latest plan was made.
	digests graph.Digests
	history graph.History
	state   work.State
	// setUpBy is the plan whose setup is in place, and so whose teardown is due. It is nil before the first round.
	setUpBy *plan.Plan
	tail    *tail.Tail
	// wantsAnotherRound is set by a node that has found an earlier one to be outdated.
	wantsAnotherRound atomic.Bool

	// pick narrows the tests that the rounds run. It is empty for all.
	pick string

	// shortCuts are those of the last round.
	shortCuts ShortCuts

	// announced and warned are what the user has been told.
	announced string
	warned    []string
}

// NewSession starts with nothing done.
func NewSession(env *Env, watcher Watcher) *Session {
	s := &Session{env: env, watcher: watcher}
	s.state.Live = live.NewLoop(&s.state.Helper)
	return s
}

// Plan calls makePlan until that has read nothing which was not being watched. files are inputs that no config names.
func (s *Session) Plan(files []string, makePlan func() (*plan.Plan, error)) (*plan.Plan, error) {
	// Files that never rest will have the round superseded anyway.
	const mostTries = 3
	for try := 1; ; try++ {
		version := s.watcher.Version()
		p, err := makePlan()
		if err != nil {
			for _, input := range watch.Paths(slices.Concat(files, textfile.FilesOf(err))...) {
				s.watcher.Digest(input)
			}
			return nil, err
		}
		s.digests = s.watcher.Track(slices.Concat(p.Inputs, watch.Paths(files...), s.history.Reads()))
		if s.watcher.Version() == version || try == mostTries {
			return p, nil
		}
	}
}

// Run is a last round: it also takes the teardown steps, and removes all that the session has created.
func (s *Session) Run(ctx context.Context, p *plan.Plan, output work.Output) (result.Run, error) {
	return s.runNodes(ctx, p, output, true)
}

// Round runs what has changed since the round before, and leaves the application and the setup in place.
// Its result also has the tests that did not run, as they last ended, so that it never looks better than the suite is.
func (s *Session) Round(ctx context.Context, p *plan.Plan, output work.Output) (result.Run, error) {
	s.holdBackUnpicked(p, p.Masker.Sink(output.Sink))
	return s.runNodes(ctx, p, output, false)
}

// holdBackUnpicked drops a pick whose tests have left the config, since the loop would otherwise test nothing.
func (s *Session) holdBackUnpicked(p *plan.Plan, sink result.Sink) {
	picked, err := p.Pick(s.pick)
	if err != nil {
		sink.Warnf("no test matches /%s any more, so all are picked again", s.pick)
		s.pick = ""
	}
	s.history.HoldBack(picked.Others)
}

func (s *Session) runNodes(ctx context.Context, p *plan.Plan, output work.Output, isLast bool) (result.Run, error) {
	r, err := s.newRound(p, output, isLast)
	if err != nil {
		return result.Run{}, err
	}
	s.announce(p, r.shared.Clients, r.shared.Output.Sink)
	s.startTail(ctx, p, r.shared)
	if isLast && !p.Settings.StaysAttached {
		defer s.stopTail()
	}
	r.addChangedNodes(ctx)
	if isLast {
		r.addTeardown()
	}
	run, err := r.run(ctx)
	r.noteShortCuts(ctx)
	run.IsUntested = p.IsUntested()
	return p.Masker.Run(r.withStandingTests(run)), err
}

// End is a last round in which nothing but the teardown and the removals is left to do.
// They are done also if ctx has ended, which only limits their time.
func (s *Session) End(ctx context.Context, sink result.Sink) (result.Run, error) {
	s.stopTail()
	if s.setUpBy == nil {
		return result.Run{}, nil
	}
	r, err := s.newRound(s.setUpBy, work.Output{Sink: sink}, true)
	if err != nil {
		return result.Run{}, err
	}
	r.addTeardown()
	run, err := r.run(ctx)
	return s.setUpBy.Masker.Run(run), err
}

// Rerun makes the next round run every picked test, or those that have not passed.
func (s *Session) Rerun(all bool) {
	for id, test := range s.history.Results() {
		if (all || test.Outcome != result.Passed) && !s.history.IsHeldBack(id) {
			s.history.Outdate(id)
		}
	}
}

// RedoAll makes the next round build every image without the cache, deploy, take the setup again and run every picked test.
func (s *Session) RedoAll() {
	ids := s.history.IDs()
	hasSetup := slices.ContainsFunc(ids, func(id graph.ID) bool { return id.Kind == graph.Setup })
	for _, id := range ids {
		// The run's namespace cannot be created twice, and without a setup there is none to undo.
		if id.Kind != graph.Namespace && (id != plan.ResetID || hasSetup) {
			s.history.Outdate(id)
		}
	}
	s.state.Rebuilds.RequestAll()
	s.state.Warm.Retain(func(string) bool { return false })
}

// Pick keeps the rounds to the tests of a pick, and makes the next one run those that it names.
// The others stand as they are until they are due, and count as skipped from then on. The zero Pick is of all tests.
func (s *Session) Pick(pick plan.Pick) {
	s.pick = pick.Text
	s.history.HoldBack(pick.Others)
	for _, id := range pick.Named {
		s.history.Outdate(id)
	}
}

// Picked is the text of the pick that is in force, or empty.
func (s *Session) Picked() string { return s.pick }

// WantsAnotherRound reports whether the last round found out that it could not finish.
func (s *Session) WantsAnotherRound() bool { return s.wantsAnotherRound.Load() }

// Builds lists the images that the session has built, and those that the plan was given.
func (s *Session) Builds(p *plan.Plan) image.Builds { return p.Builds(s.state.Images.All()) }

// announce says where the round runs and gives the plan's warnings, unless the round before has.
func (s *Session) announce(p *plan.Plan, clients executor.Clients, sink result.Sink) {
	var places []string
	if clients.HasCluster() {
		places = append(places, fmt.Sprintf("context %s, namespace %s", p.Target.Context, p.Target.Namespace))
	}
	if clients.Docker != nil {
		places = append(places, "Docker at "+clients.Docker.Host())
	}
	line := strings.Join(append(places, "run "+p.Target.RunID), ", ")
	if line != s.announced {
		sink.Progressf("%s", line)
	}
	for _, warning := range p.Warnings {
		if !slices.Contains(s.warned, warning) {
			sink.Warnf("%s", warning)
		}
	}
	s.announced, s.warned = line, p.Warnings
}

func (s *Session) startTail(ctx context.Context, p *plan.Plan, round *work.Round) {
	if !p.Settings.Tail || !round.Clients.HasCluster() || s.tail != nil {
		return
	}
	s.tail = tail.Start(ctx, round.Clients.Objects.For(round.Output.Sink))
	s.state.Application.OnTrack = s.tail.Follow
	// A loop begins to tail when its last test is taken out of the config.
	for _, r := range s.state.Application.Objects(work.AnyNode) {
		s.tail.Follow(r)
	}
}

func (s *Session) stopTail() {
	if s.tail != nil {
		s.tail.Close()
		s.tail, s.state.Application.OnTrack = nil, nil
	}
}
