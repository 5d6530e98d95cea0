package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Session runs one plan after another, each a round that redoes only what has changed
// and leaves the application and the setup standing. It must be ended.
type Session struct {
	watcher *watch.Watcher
	// files are inputs that no config names.
	files  []watch.Input
	state  *state
	ledger ledger
	// first has the cluster, the namespace and the run's id, which never change.
	first, last *Plan
	warned      []string

	mu sync.Mutex
	// done holds the key with which each task last came to an end that stands.
	done map[string]string
	// reads holds the digests of what each build was found to read.
	reads map[string]map[watch.Input]string
	// tests has their last results, and failed those that have not passed since they failed.
	tests  map[string]result.Task
	failed map[string]bool
	// setupKey is that of the steps that have been begun. It is empty if none has.
	setupKey string
	// setupPlan has the teardown that goes with those steps, and toUndo that of steps which have to make room.
	setupPlan, toUndo *Plan
}

// outdated is a setupKey that no steps have.
const outdated = "outdated"

// IsUnfinished reports whether the last round found out that another is needed.
func (s *Session) IsUnfinished() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setupKey == outdated
}

// NewSession has the watcher follow what its rounds depend on, and those files.
func NewSession(watcher *watch.Watcher, files []string) *Session {
	return &Session{
		watcher: watcher, files: paths(files), state: newState(),
		done: map[string]string{}, reads: map[string]map[watch.Input]string{}, tests: map[string]result.Task{}, failed: map[string]bool{},
	}
}

// Plan calls makePlan, which starts from NewPlan, until it has read nothing that was not being watched.
func (s *Session) Plan(makePlan func(*Session) (*Plan, error)) (*Plan, error) {
	for tries := 1; ; tries++ {
		version := s.watcher.Version()
		p, err := makePlan(s)
		if err != nil {
			for _, input := range slices.Concat(s.files, paths(textfile.FilesOf(err))) {
				s.watcher.Digest(input)
			}
			return nil, err
		}
		// Files that never rest will have this round superseded anyway.
		if p.digests = s.watcher.Track(p.inputs()); s.watcher.Version() == version || tries == 3 {
			return p, nil
		}
	}
}

// NewPlan is New for the next round.
func (s *Session) NewPlan(ctx context.Context, pipeline *config.Pipeline, settings Settings) (*Plan, error) {
	first := s.first
	if first != nil && first.cluster != nil && first.cluster.Context != kube.InCluster {
		settings.Target.Context = first.cluster.Context
	}
	p, err := New(ctx, pipeline, settings)
	if err != nil {
		return nil, err
	}
	if p.session = s; first == nil || first.cluster == nil {
		return p, nil
	}
	if p.namespace != first.namespace && !settings.Ephemeral || pipeline.KubeContext != first.config.KubeContext {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the loop stays in context %s, namespace %s, until it is started again", first.cluster.Context, first.namespace))
	}
	p.cluster, p.noCluster, p.namespace, p.noNamespace = first.cluster, nil, first.namespace, first.noNamespace
	p.settings.RunID, p.settings.Namespace = first.settings.RunID, first.settings.Namespace
	return p, nil
}

// begin returns the warnings that the round before did not give.
func (s *Session) begin(p *Plan) (isFirst bool, warnings []string) {
	if isFirst = s.first == nil || s.first.cluster == nil && p.cluster != nil; isFirst {
		s.first = p
	}
	warnings = slices.DeleteFunc(slices.Clone(p.Warnings), func(warning string) bool { return slices.Contains(s.warned, warning) })
	s.last, s.warned = p, p.Warnings
	s.state.mu.Lock()
	defer s.state.mu.Unlock()
	s.state.testsFailed, s.state.midway = false, true
	maps.DeleteFunc(s.state.built, func(image, _ string) bool { return !p.building(image) })
	return isFirst, warnings
}

// Rerun makes the next round run every test, or those that have not passed.
func (s *Session) Rerun(all bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, test := range s.tests {
		if all || test.Outcome != result.Passed {
			delete(s.done, name)
		}
	}
}

// outlasts takes over the removals of the application and the setup.
func (s *Session) outlasts(removal runner.Removal) bool {
	stays := slices.ContainsFunc([]string{"namespace:", deployPrefix, setupPrefix}, func(prefix string) bool { return strings.HasPrefix(removal.Task, prefix) })
	if stays {
		s.ledger.add(removal)
	}
	return stays
}

// End takes the teardown steps, and removes what the rounds created.
func (s *Session) End(ctx context.Context, sink result.Sink) (result.Run, error) {
	s.state.stopTail()
	if s.last == nil {
		return result.Run{}, nil
	}
	s.state.mu.Lock()
	s.state.midway, s.state.outcomes = false, map[result.Outcome]bool{}
	for _, test := range s.tests {
		s.state.outcomes[test.Outcome] = true
	}
	s.state.mu.Unlock()
	x := s.forTeardown(cmp.Or(s.toUndo, s.last), sink)
	x.stage(diag.Deploy, runner.Task{Name: "undo:loop", Finally: true}, func(_ context.Context, scope *runner.Scope) error {
		for _, removal := range s.ledger.all() {
			scope.Defer(removal.Resource, removal.Remove)
		}
		return nil
	})
	defer x.close()
	if _, err := x.open(ctx); err != nil {
		x.stage(diag.Step, runner.Task{Name: "teardown:all"}, func(context.Context, *runner.Scope) error { return err })
	} else {
		x.addTeardown([]string{"undo:loop"})
	}
	run, err := runner.Run(ctx, x.tasks, runner.Options{Sink: x.Sink})
	return x.Masker().Run(run), err
}

func (s *Session) forTeardown(p *Plan, sink result.Sink) *execution {
	steps := *p
	steps.session, steps.units, steps.settings.Tail = nil, nil, false
	return steps.newExecution(s.state, Output{Sink: sink})
}
