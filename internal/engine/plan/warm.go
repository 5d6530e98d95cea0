package plan

import (
	"context"
	"errors"
	"slices"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/warm"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// HelperID is the creator of the helper's ConfigMaps in the ledger, whichever task has first needed them.
var HelperID = graph.ID{Kind: graph.Undo, Name: "helper"}

// holding says whether a test's Job can be held at a gate.
type holding struct {
	// err says why not.
	err error
	// otherImages are those of its other containers.
	otherImages []string
	// compose is set if it can.
	compose warm.Compose
}

// helperSite is what the plan knows of where the helper goes.
type helperSite struct {
	image     string
	platforms []string
}

func (s helperSite) in(task work.Task, namespace string) helper.Site {
	creator := task.Owner()
	creator.Ledger = task.Ledger.For(HelperID)
	return helper.Site{Owner: creator, Namespace: namespace, Image: s.image, Platforms: s.platforms}
}

// UsesHelper reports whether the plan may put the helper into pods.
func (p *Plan) UsesHelper() bool { return p.Settings.Sync || p.Settings.Warm }

// chooseHeldTests comes once the tests have been read.
func (p *planner) chooseHeldTests() {
	p.plan.values.helper = helperSite{image: p.plan.Settings.HelperImage, platforms: p.sharedBuild.Destination.Nodes.Platforms}
	if !p.plan.UsesHelper() {
		return
	}
	for _, t := range p.plan.tests {
		t.holding = holdingOf(t)
	}
}

func holdingOf(t *test) holding {
	kind := executorFor(t.spec)
	composer, isComposer := kind.(executor.JobComposer)
	switch {
	case !isComposer || kind.Place(t.spec) != executor.OnCluster:
		return holding{err: errors.New("it does not run as a Job")}
	case t.chart != nil:
		return holding{err: errors.New("it is a chart's")}
	case t.spec.Settings.Shell != nil:
		return holding{err: errors.New("it may get a shell")}
	}
	otherImages, err := warm.Check(t.spec, composer.Compose)
	if err != nil {
		return holding{err: err}
	}
	return holding{otherImages: otherImages, compose: composer.Compose}
}

func (v *values) warmRound(task work.Task) warm.Round {
	return warm.Round{
		Clients: task.Clients, Helper: &task.Helper, BuildOf: task.Live.BuildOf, Routes: &task.Routes, AttachesObjects: task.Output.KeepsLogs,
		Site: func(namespace string) helper.Site { return v.helper.in(task, namespace) }, HelperImage: v.helper.image,
	}
}

// heldRunner is nil for a test that is always run as a plain Job. onExit is as in a warm.Round.
func (t *test) heldRunner(task work.Task, onExit func(result.Outcome)) executor.HeldRunner {
	if t.holding.compose == nil {
		return nil
	}
	return func(ctx context.Context, spec executor.Test, compose warm.Compose, sink result.Sink) (result.Verdict, error) {
		round := t.values.warmRound(task)
		round.OnExit = onExit
		verdict, err := task.Warm.Run(ctx, spec, compose, round, sink)
		if errors.Is(err, executor.ErrNotHeld) {
			task.Routes.Await(ctx)
		}
		return verdict, err
	}
}

// warmTests are those whose Jobs are started ahead. A template's command is not run before its time.
func (p *planner) warmTests() []*test {
	if !p.plan.Settings.Warm {
		return nil
	}
	isCold := func(t *test) bool {
		return t.holding.compose == nil || t.templates.Deferred() > 0 && t.templates.Uses().Commands
	}
	tests := slices.DeleteFunc(slices.Clone(p.plan.tests), isCold)
	return tests[:min(len(tests), warm.MostHeld)]
}

// addWarmNodes start the Jobs while the application is deployed. Each test has to come after its own.
func (p *planner) addWarmNodes(namespace []graph.ID) {
	p.warmNodes = map[*test][]graph.ID{}
	for _, t := range p.warmTests() {
		// The variables of the steps do not exist yet.
		if t.templates.Deferred() > 0 {
			continue
		}
		node := graph.Node{ID: graph.ID{Kind: graph.Warm, Name: t.spec.Name}, After: namespace, Lifetime: graph.OneRound}
		node.Needs = slices.Concat(p.nodesFor(t.requires.Images, t.templates.Uses()).builds, p.compileNodesFor(t))
		p.warmNodes[t] = []graph.ID{p.add(stageNode(node, diag.Step, func(ctx context.Context, task work.Task) error {
			// With nothing to overlap, a plain Job starts sooner.
			if task.Selection.HasAny(graph.Deploy, graph.Wait, graph.Setup) {
				t.prepare(ctx, task, true)
			}
			return nil
		}))}
	}
}

// addNextRoundNode has the Jobs of the loop's next round started as this one ends.
func (p *planner) addNextRoundNode() {
	tests := p.warmTests()
	if len(tests) == 0 || p.plan.Settings.Build.Mode() != builder.ModeDev {
		return
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Warm, Name: "(next round)"}, Lifetime: graph.Final}
	for _, t := range p.plan.tests {
		node.After = append(node.After, testID(t.spec.Name))
	}
	p.add(stageNode(node, diag.Step, func(ctx context.Context, task work.Task) error {
		for _, t := range tests {
			t.prepare(ctx, task, false)
		}
		return nil
	}))
}

// prepare leaves whatever is wrong to the test's own turn.
func (t *test) prepare(ctx context.Context, task work.Task, isBeforeDeployment bool) {
	spec, err := t.resolve(ctx, task)
	if err != nil {
		return
	}
	isCompiled := spec.CompiledImage == "" || spec.Images[spec.CompiledImage] != ""
	if !isCompiled || t.values.checkBuilt(spec.Images, t.requires.Images) != nil {
		return
	}
	for spec.Shard.Index = range max(spec.Shards, 1) {
		task.Warm.Prepare(ctx, spec, t.holding.compose, t.values.warmRound(task), isBeforeDeployment)
	}
}
