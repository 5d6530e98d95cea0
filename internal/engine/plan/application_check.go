package plan

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/application"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

var checkID = graph.ID{Kind: graph.Application, Name: "check"}

func (v *values) checker(task work.Task, wait ready.Options) application.Checker {
	subject := task.Application.Subject()
	subject.Images = v.images(task.Images.All())
	subject.Selector, subject.LoopID = v.selector, task.Live.ID()
	for _, each := range task.Live.Synced() {
		subject.Synced = append(subject.Synced, each.Reference)
	}
	subject.IsDeployed = func(object manifest.Object) bool { return task.Identity.HasDeployed(owner.MarksOf(object)) }
	subject.IsHandedOver = task.Identity.HasHandedOver
	return application.Checker{Owner: task.Owner(), Subject: subject, Registry: store.Registry{Insecure: v.registry.Insecure}, Wait: wait}
}

// addRefreshNode has stale pods replaced right after the deployment, where no check before the tests would do that in time:
// a setup step may put data into them, and `verify deploy` has no tests, as a dev loop may not.
func (p *planner) addRefreshNode(gate []graph.ID) []graph.ID {
	isLast := p.plan.Request.Application == DeployToStay || p.plan.Request.AllowsNoTests && len(p.plan.tests) == 0
	isDeployed := isLast || p.plan.Request.Application == DeployForRun && len(p.setup) > 0
	if !isDeployed || !p.hasManifests() || slices.ContainsFunc(p.plan.modules, p.skipsWait) {
		return gate
	}
	values, wait := p.plan.values, waitOptions(p.plan.modules...)
	node := graph.Node{ID: graph.ID{Kind: graph.Application, Name: "refresh"}, Needs: gate}
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		remaining, err := values.checker(task, wait).Refresh(ctx)
		if isLast {
			for _, description := range remaining {
				task.Sink().Warnf("%s", description)
			}
		}
		if err != nil {
			return err
		}
		return catchUpHooks(ctx, task, work.AnyNode)
	}))}
}

// addCheckNode keeps the tests from starting while a pod with older code could answer them, and starts the watch.
func (p *planner) addCheckNode(gate, barrier []graph.ID) []graph.ID {
	if !p.hasApplication() || len(p.plan.tests) == 0 {
		return nil
	}
	values, wait := p.plan.values, waitOptions(p.plan.modules...)
	skipsWait := slices.ContainsFunc(p.plan.modules, p.skipsWait)
	isLoop := p.plan.Settings.Build.Mode() == builder.ModeDev
	node := graph.Node{ID: checkID, Needs: gate, After: slices.Concat(p.buildsToKnow(), p.deployedSyncs()), Lifetime: graph.OneRound}
	// The rules are not about the process that a sync ends. Without any, the two can look at the same time.
	if !values.rules.IsEmpty() {
		node.After = append(node.After, barrier...)
	}
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		checker := values.checker(task, wait)
		checker.AllowsCrashes = skipsWait
		// A container that has gone down between two rounds has yet to show that it does so again.
		checker.OnCrash.ForgivesOne = checker.OnCrash.ForgivesOne || !task.Selection.HasAny(graph.Deploy)
		watch, err := checker.Check(ctx)
		if err == nil {
			err = cmp.Or(catchUpHooks(ctx, task, work.AnyNode), confirmRevisions(ctx, task))
		}
		if err == nil {
			err = watch.Enforce(ctx, task.Objects(), values.rules)
		}
		if err != nil {
			if ctx.Err() == nil {
				redeployNextRound(task, task.Application.Writers(work.AnyObject))
			}
			return err
		}
		if isLoop {
			task.Routes.Doubt(watch.Rerouted)
		}
		watch.Start(ctx, task.Objects())
		task.Watch.Store(watch)
		return nil
	}))}
}

// confirmRevisions comes after the watch's first look, so that no change can fall between the two.
func confirmRevisions(ctx context.Context, task work.Task) error {
	for _, reached := range task.Application.Rollouts() {
		if err := reached.ConfirmRevision(ctx, task.Objects()); err != nil {
			return err
		}
	}
	return nil
}

// buildsToKnow are the builds that the check waits for, beyond those that the application is deployed with.
// What is only waited for may run any image, and a manifest may name one in another registry, where nothing replaces it.
func (p *planner) buildsToKnow() []graph.ID {
	var written []string
	for _, module := range p.plan.modules {
		written = append(written, p.plan.values.namesIn(module.Objects)...)
	}
	var builds []graph.ID
	for _, node := range p.plan.Nodes {
		mayBeIt := func(name string) bool { return strings.HasSuffix(name, path.Base(node.ID.Name)) }
		if node.ID.Kind == graph.Build && (len(p.plan.Settings.WaitFor) > 0 || slices.ContainsFunc(written, mayBeIt)) {
			builds = append(builds, node.ID)
		}
	}
	return builds
}

// redeployNextRound keeps a dev loop from going on with what someone else has made of the application.
func redeployNextRound(task work.Task, writers []graph.ID) {
	for _, id := range writers {
		if id.Kind == graph.Setup {
			id = ResetID // not every step can simply be taken again
		}
		task.RedoNextRound(id)
	}
}

// addWatchNode ends the watch once the tests have ended, and holds the record of what they ran against.
func (p *planner) addWatchNode(after []graph.ID) {
	if !p.hasApplication() {
		return
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Application, Name: "watch"}, After: append(after, checkID), Lifetime: graph.Final}
	for _, t := range p.plan.tests {
		node.After = append(node.After, testID(t.spec.Name))
	}
	p.add(Node{Node: node, Role: result.Support, Run: func(ctx context.Context, task work.Task) result.Verdict {
		watch := task.Watch.Load()
		if watch == nil {
			return result.Verdict{Outcome: result.Passed} // the check has said why no test ran
		}
		outcome := watch.Stop()
		redeployNextRound(task, task.Application.Writers(func(key owner.Key) bool { return slices.Contains(outcome.Changed, key) }))
		verdict := fault.Verdict(ctx, diag.Deploy, outcome.Err)
		verdict.Tested = outcome.Tested
		task.Live.Mark(verdict.Tested)
		return verdict
	}})
}
