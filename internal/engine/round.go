package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// round turns the nodes that are due into the runner's tasks, and notes how they end.
type round struct {
	session *Session
	plan    *plan.Plan
	// isLast says that what the session has created goes when this round ends.
	isLast bool
	shared *work.Round

	names     taskNames
	tasks     []runner.Task
	options   runner.Options
	headStart *headStart
	// stopped is closed once the caller wants the round to stop. The teardown and the removals outlast that, but not for ever.
	stopped <-chan struct{}

	mu    sync.Mutex
	ended []result.Task
}

func (s *Session) newRound(p *plan.Plan, output work.Output, isLast bool) (*round, error) {
	// The teardown of an earlier plan may need a client that this one does not.
	requires := p.Requires
	var earlierTeardown []work.Func
	if earlier := s.setUpBy; earlier != nil && len(earlier.Teardown) > 0 {
		requires.Cluster = requires.Cluster || earlier.Requires.Cluster
		requires.Docker = requires.Docker || earlier.Requires.Docker
		for _, node := range earlier.Teardown {
			earlierTeardown = append(earlierTeardown, node.Work)
		}
	}
	clients, err := s.env.clients(requires)
	if err != nil {
		return nil, err
	}
	identity := identityOf(p)
	// Only pods that nothing but this run has used are force-deleted.
	clients.Objects.Hurry = identity.Lifetime == marks.ForRun && p.Request.Application != plan.Undeploy
	isDevLoop := p.Settings.Build.Mode() == builder.ModeDev
	isDeployed := len(s.state.Application.Objects(work.IsDeployment)) > 0
	clients.Objects.EndsOldPods = isDevLoop
	clients.Objects.OnCrash = objects.CrashPolicy{IsTailed: p.Settings.Tail, EndsWait: isDevLoop, ForgivesOne: !isDeployed}
	output.Sink = p.Masker.Sink(output.Sink)

	r := &round{session: s, plan: p, isLast: isLast, names: nameTasks(p), headStart: newHeadStart()}
	r.shared = &work.Round{
		Began: time.Now(),
		State: &s.state, Clients: clients, Identity: identity, Output: output, Mask: p.Masker.Text, EarlierTeardown: earlierTeardown,
		AddSecrets:    p.Masker.Add,
		HasFailedTest: r.hasFailedTest,
		NoteRead:      func(id graph.ID, input watch.Input) { s.history.NoteRead(id, input, s.watcher.Digest(input)) },
		RedoNextRound: s.history.Outdate,
		Outdate: func(id graph.ID) {
			s.history.Outdate(id)
			s.wantsAnotherRound.Store(true)
		},
	}
	if isLast {
		r.addEarlierRemovals()
	}
	return r, nil
}

// addChangedNodes adds the nodes that no earlier round has done as they are now. The tests that failed last time come first.
func (r *round) addChangedNodes(ctx context.Context) {
	s, suite := r.session, r.plan.Settings.Suite
	r.options = runner.Options{Parallel: suite.Parallel, FailFast: suite.FailFast, FailOnFlaky: suite.FailOnFlaky, Timeout: suite.Timeout}
	r.options.Began = suite.Began

	nodes := make([]graph.Node, len(r.plan.Nodes))
	for i, node := range r.plan.Nodes {
		nodes[i] = node.Node
	}
	r.outdateStaleBuilds(ctx, nodes)
	selection := s.history.Begin(nodes, s.digests)
	r.shared.Selection = selection
	r.retainLive()
	s.wantsAnotherRound.Store(false)
	s.state.Images.Retain(func(name string) bool { return r.names.has(graph.ID{Kind: graph.Build, Name: name}) })
	stands := func(id graph.ID) bool { return r.names.has(id) && !selection.Has(id) }
	s.state.Application.BeginRound(stands)
	s.state.Rendered.BeginRound(stands)
	if !selection.Has(plan.ResetID) {
		s.setUpBy = r.plan
	}

	var failing, others []runner.Task
	for _, node := range r.plan.Nodes {
		if !selection.Has(node.ID) {
			continue
		}
		waitsFor := selection.WaitsFor(node.ID)
		task := r.taskOf(node, r.names.ofAll(waitsFor))
		isFailing := s.history.IsFailing(node.ID)
		if isFailing && !slices.ContainsFunc(waitsFor, graph.ID.IsTest) {
			r.headStart.grantTo(task.Name)
		} else if node.ID.IsTest() {
			task.Run = r.headStart.delay(task.Run)
		}
		if isFailing {
			failing = append(failing, task)
		} else {
			others = append(others, task)
		}
	}
	r.tasks = slices.Concat(r.tasks, failing, others)
}

// addTeardown adds its steps after every task so far, each after the one before it.
func (r *round) addTeardown() {
	var before []string
	for _, task := range r.tasks {
		before = append(before, task.Name)
	}
	before = r.addHelperRemoval(before)
	for _, node := range r.plan.Teardown {
		task := r.taskOf(node, before)
		task.Run = r.asTeardown(task.Run)
		r.tasks = append(r.tasks, task)
		before = []string{task.Name}
	}
}

func (r *round) taskOf(node plan.Node, needs []string) runner.Task {
	return runner.Task{
		Name: r.names.of(node.ID), Role: node.Role, Stage: node.ID.Kind.Stage(), Origin: node.Origin,
		Needs: needs, Finally: node.Lifetime == graph.Final,
		Shards: node.Shards, Repeats: node.Repeats, Retries: node.Retries, NeedsCases: node.NeedsCases,
		Run: func(ctx context.Context, scope *runner.Scope) result.Verdict {
			if r.isLast {
				// Deferred, so that not even a panic leaves anything behind.
				defer r.removeAtEnd(scope, func(creator graph.ID, _ owner.Key) bool { return creator == node.ID })
			}
			ctx = template.WithProgress(ctx, scope.Emit)
			return node.Run(ctx, work.Task{Round: r.shared, ID: node.ID, Scope: scope})
		},
	}
}

func (r *round) run(ctx context.Context) (result.Run, error) {
	r.stopped, r.shared.IsStopped = ctx.Done(), func() bool { return ctx.Err() != nil }
	r.options.Sink = func(event result.Event) {
		r.shared.Output.Sink(event)
		r.headStart.note(event)
		r.makeRoom(event)
		if event.Kind == result.TaskEnded {
			r.noteEnd(*event.Result)
		}
	}
	defer r.shared.Clients.EndRound()
	if r.isLast {
		defer r.releaseHoldings(ctx)
	}
	return runner.Run(process.WithUserEnv(ctx, r.plan.Target.UserEnv), r.tasks, r.options)
}

func (r *round) noteEnd(task result.Task) {
	id := r.names.ids[task.Name]
	r.session.history.End(id, task)
	if id.Kind == graph.Deploy || id.Kind == graph.Setup {
		r.session.state.Warm.NoteDeployed()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = append(r.ended, result.Task{Role: task.Role, Verdict: result.Verdict{Outcome: task.Outcome}})
	if id == plan.ResetID && task.Outcome == result.Passed {
		r.session.setUpBy = r.plan
	}
}

func (r *round) hasFailedTest() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.ended, func(task result.Task) bool { return task.Role == result.Test && task.Outcome.Bad() })
}

// withStandingTests puts the tasks into the plan's order, and adds the tests that did not run as they last ended.
func (r *round) withStandingTests(run result.Run) result.Run {
	ended := r.session.history.Results()
	// The runner adds a task of its own for a panic.
	var unplanned []result.Task
	for _, task := range run.Tasks {
		if id, isPlanned := r.names.ids[task.Name]; isPlanned {
			ended[id] = task
		} else {
			unplanned = append(unplanned, task)
		}
	}
	run.Tasks = nil
	for _, id := range r.names.inOrder {
		if task, hasEnded := ended[id]; hasEnded {
			run.Tasks = append(run.Tasks, task)
		}
	}
	run.Tasks = append(run.Tasks, unplanned...)
	return run
}
