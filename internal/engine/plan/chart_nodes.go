package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/jobfile"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/diag"
)

// addCompanionNodeOf gives the node that creates the companions of a chart's test, and adds it for the first test of each weight.
// It is empty for any other kind of test.
func (p *planner) addCompanionNodeOf(t *test, gate []graph.ID) []graph.ID {
	if t.chart == nil {
		return nil
	}
	release, values := t.chart.release, p.plan.values
	id := graph.ID{Kind: graph.Create, Name: fmt.Sprintf("%s/companions@%d", release.Name, t.chart.hook.Weight)}
	if release.Namespace != p.plan.Target.Namespace {
		id.Name += " in " + release.Namespace
	}
	if slices.ContainsFunc(p.plan.Nodes, func(node Node) bool { return node.ID == id }) {
		return []graph.ID{id}
	}
	node := graph.Node{ID: id, Needs: gate, Lifetime: graph.OneRound}
	for _, lighter := range t.spec.Needs {
		node.After = append(node.After, testID(lighter))
	}
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		return t.chart.createCompanions(ctx, task, values)
	}))}
}

// installedHooks are read once in a round, and have the run's images. The caller may change them.
func (c *chart) installedHooks(ctx context.Context, task work.Task, values *values) ([]helm.TestHook, error) {
	shared, err := task.ChartHooks.Get(ctx, deploy.ReleaseKey(c.release), func(ctx context.Context) ([]helm.TestHook, error) {
		return helm.Helm{Cluster: task.Objects().Connection}.InstalledTests(ctx, c.release)
	})
	hooks := slices.Clone(shared)
	for i, hook := range hooks {
		hooks[i].Object = hook.Object.DeepCopy()
		// Helm 3 keeps its hooks from the post-renderer.
		values.selector.Substitute([]manifest.Object{hooks[i].Object}, values.images(task.Images.All()))
	}
	return hooks, err
}

// createCompanions makes those that Helm would have made by the time of this test's weight, and not by that of the one before.
func (c *chartTest) createCompanions(ctx context.Context, task work.Task, values *values) error {
	installed, err := c.installedHooks(ctx, task, values)
	if err != nil {
		return err
	}
	var companions []manifest.Object
	for _, hook := range installed {
		isPlanned := slices.ContainsFunc(c.hooks, func(planned helm.TestHook) bool { return planned.IsTest() && planned.Is(hook) })
		switch {
		case hook.IsTest() && !isPlanned:
			return c.unforeseen("has the test " + manifest.NameOrPrefix(hook.Object))
		case !hook.IsTest() && c.isTurnOf(hook):
			companions = append(companions, hook.Object)
		}
	}
	if err := values.mover.Move(companions); err != nil {
		return err
	}
	manifest.GenerateNames(companions)
	// They are no part of the application.
	creator := task.Owner()
	creator.OnPut = nil
	return createCompanions(ctx, creator, manifest.InApplyOrder(companions), func(objects.Ref) {})
}

func (c *chartTest) isTurnOf(companion helm.TestHook) bool {
	isEarlierTest := func(test helm.TestHook) bool {
		return test.IsTest() && companion.Weight <= test.Weight && test.Weight < c.hook.Weight
	}
	return companion.Weight <= c.hook.Weight && !slices.ContainsFunc(c.hooks, isEarlierTest)
}

func (c *chart) unforeseen(difference string) error {
	return fmt.Errorf("release %s %s, unlike its chart when that is rendered without a cluster; deploy the chart as it is now, "+
		"or give helm.flags.template the --kube-version and --api-versions that it asks for", c.release.Name, difference)
}

func (c *chartTest) installedJob(ctx context.Context, task work.Task, values *values) (*jobfile.Job, error) {
	installed, err := c.installedHooks(ctx, task, values)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(installed, c.hook.Is)
	if at < 0 {
		return nil, c.unforeseen("lacks the test of " + c.hook.Source)
	}
	hook := installed[at].Object
	if err := values.mover.Move([]manifest.Object{hook}); err != nil {
		return nil, err
	}
	return c.jobOf(hook)
}
