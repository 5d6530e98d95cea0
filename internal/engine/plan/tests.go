package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// test is an entry of the verify list, a container of an action, or a Job of `verify job`.
type test struct {
	// spec has the templates filled in whose variables exist before the run.
	spec    executor.Test
	written config.Test
	// expand fills in the others. It is nil for a test that can have none.
	expand    func(template.Expander) (config.Test, error)
	templates *template.Set
	// chart is set for one of a chart's tests.
	chart *chartTest

	holding  holding
	requires executor.Requirements
	inputs   []watch.Input
	values   *values
	labels   labels
}

// testInputs is what all tests of a plan share while they are read.
type testInputs struct {
	manifests *config.Manifests
	shipments shipments
	labels    labels
}

func newTestInputs() testInputs {
	return testInputs{manifests: &config.Manifests{}, shipments: shipments{}, labels: labels{}}
}

func (s Selected) addTo(ctx context.Context, p *planner) {
	if !p.plan.Config.HasTests() {
		p.problems.Add(p.checkWithoutTests(s.Names))
		return
	}
	pipeline := *p.plan.Config
	// Naming a chart's tests takes Helm, which a run of only the config's own can do without.
	isOwn := func(name string) bool {
		return slices.ContainsFunc(pipeline.Tests, func(test config.Test) bool { return test.Name == name || test.Family == name })
	}
	if len(s.Names) == 0 || slices.ContainsFunc(s.Names, func(name string) bool { return !isOwn(name) }) {
		known := len(p.problems)
		pipeline.Tests = p.withChartTests(ctx)
		if len(p.problems) > known {
			return
		}
	}
	selected, err := selectTests(&pipeline, s.Names, p.plan.Settings.Selection)
	p.problems.Add(err)
	p.plan.Warnings = append(p.plan.Warnings, selected.warnings...)
	p.chosen = selected.chosen
	p.addEntries(selected.tests)
	p.problems.Add(p.checkArgs())
}

func (Everything) addTo(ctx context.Context, p *planner) {
	p.addEntries(p.withChartTests(ctx))
	p.addAllActions(ctx)
}

func (p *planner) addAllActions(ctx context.Context) {
	for _, action := range p.plan.Config.Actions {
		Action{action.Name}.addTo(ctx, p)
	}
}

func (p *planner) addEntries(entries []config.Test) {
	for _, written := range entries {
		if of := p.chartTests[written.Name]; of != nil {
			p.addChartTest(written, of)
			continue
		}
		t := &test{written: written, expand: written.ExpandWith, templates: &template.Set{}}
		expanded, err := written.ExpandWith(t.templates.Planning(withVariant(p.vars, written)))
		if err != nil {
			p.problems.Add(err)
			continue
		}
		t.spec = executor.Test{Test: expanded, ContainerKey: "container", Args: p.argsFor(written), IsPlanned: true}
		if written.GoTest != nil {
			if t.spec.CompiledImage, err = p.readGoTest(t.spec); err != nil {
				p.problems.Add(err)
				continue
			}
		}
		p.plan.tests = append(p.plan.tests, p.readTest(t))
	}
}

func (p *planner) testSettings() executor.Settings {
	settings, target := p.plan.Settings, p.plan.Target
	return executor.Settings{
		Mode:              settings.Mode,
		RunID:             target.RunID,
		Namespace:         target.Namespace,
		NamespaceErr:      target.NamespaceErr,
		NamespaceIsChosen: target.NamespaceIsChosen,
		Mover:             p.plan.values.mover,
		Keep:              settings.Keep,
		RunTimeout:        settings.Suite.Timeout,
		HelperImage:       settings.HelperImage,
		OutputsLimit:      settings.OutputsLimit,
		Events:            settings.Events,
		Manifests:         p.testInputs.manifests,
		Shell:             p.shellOnFailure(),
	}
}

// readTest completes a test that has its spec and templates, and has its executor check it.
func (p *planner) readTest(t *test) *test {
	t.values, t.labels = p.plan.values, p.testInputs.labels
	spec := &t.spec
	spec.Settings, spec.Images, spec.Env = p.testSettings(), t.values.supplied, variantEnv(t.values.testEnv(nil), t.written)
	vars := withVariant(p.vars, t.written)
	spec.Templates, spec.IsPlanned = func() template.Expander { return t.templates.Planning(vars) }, true
	spec.Shard.Total = spec.Shards
	if t.chart != nil {
		spec.Settings.Mode = executor.OnCluster // it is written to reach the release from inside
	}
	spec.Secrets = p.readSecrets(spec.Test)

	var err error
	spec.Test, err = t.escapeValues(*spec)
	p.problems.Add(err)
	spec.Shipments, err = p.testInputs.shipments.of(spec.Test)
	p.problems.Add(err)
	t.requires, err = executorFor(*spec).Check(*spec)
	p.problems.Add(err)

	t.inputs = slices.Concat(t.requires.Inputs, shipmentInputs(spec.Test))
	for i, pattern := range spec.Watch {
		t.inputs = append(t.inputs, watch.Glob(spec.Beside(fmt.Sprint("watch.", i), pattern)))
	}
	t.labels.add(t.requires.LogSources)
	p.use(t.requires.Images, t.templates.Uses())
	p.warnOfTest(t)

	requires := &p.plan.Requires
	requires.Cluster = requires.Cluster || t.requires.Cluster
	requires.Docker = requires.Docker || t.requires.Docker
	requires.Jobs = append(requires.Jobs, t.requires.Jobs...)
	requires.Rights = append(requires.Rights, t.requires.Rights...)
	return t
}

// escapeValues keeps a kubelet, or --mode local in its place, from expanding what the templates have put into a Job's env.
func (t *test) escapeValues(spec executor.Test) (config.Test, error) {
	if t.expand == nil || spec.Host != nil || !spec.IsWrittenForCluster() {
		return spec.Test, nil
	}
	escaped, err := t.expand(t.templates.ForKubelet())
	// A goTest's flags are escaped as a whole.
	escaped.GoTest = spec.GoTest
	return escaped, err
}

func (p *planner) warnOfTest(t *test) {
	for _, warning := range t.requires.Warnings {
		p.warnf("%s: %s", t.spec.Name, warning)
	}
	for _, written := range t.requires.Images {
		name := image.Repository(written)
		_, isArtifact := t.values.artifact(name)
		supplied := image.Lookup(t.values.supplied, name)
		// A chart's test gets the image whatever its tag, as the rest of the chart does.
		keepsItsTag := t.chart == nil && written != name
		if (isArtifact || supplied != "") && keepsItsTag && !image.Same(written, supplied) {
			p.warnf("%s: %s is run as it is written; only the bare name %s stands for the artifact's build", t.spec.Name, written, name)
		}
	}
	if mover := t.values.mover; mover.From() != "" {
		text, _ := json.Marshal(t.spec.Test) // plain data
		if mover.IsAddressedIn(string(text)) {
			p.warnf("%s: it names a Service in namespace %s, but this run's are in %s", t.spec.Name, mover.From(), t.values.target.Namespace)
		}
	}
}

func (t *test) origin() result.Origin {
	if manifest := t.spec.Manifest; manifest != nil && manifest.Pos.File != nil {
		return result.Origin{File: manifest.Pos.File.Name, Line: manifest.Pos.Line}
	}
	file, line := t.spec.Position("name")
	return result.Origin{File: file, Line: line}
}

// fingerprint has the config's file, since the same words mean other files in another folder.
func (t *test) fingerprint() string {
	return fingerprint(t.written, t.origin().File, t.templates.Sources(), t.spec.Env, t.values.supplied, t.values.rules)
}

func testID(name string) graph.ID { return graph.ID{Kind: graph.Test, Name: name} }

// addTestNodes has each test wait for the check of the application, which changes nothing that an earlier result rests on.
func (p *planner) addTestNodes(gate, check []graph.ID) {
	for _, t := range p.plan.tests {
		images := p.nodesFor(t.requires.Images, t.templates.Uses())
		node := graph.Node{ID: testID(t.spec.Name), Inputs: t.inputs, Fingerprint: t.fingerprint()}
		node = p.dependOnApplication(node, t, gate)
		node.Needs = slices.Concat(node.Needs, images.builds, images.syncs, p.compileNodesFor(t))
		for _, need := range t.spec.Needs {
			node.After = append(node.After, testID(need))
		}
		node.After = slices.Concat(node.After, images.checks, check, p.warmNodes[t], p.addCompanionNodeOf(t, gate))
		p.add(Node{
			Node: node, Role: result.Test, Origin: t.origin(), Run: t.run,
			Shards: t.spec.Shards, Repeats: p.plan.Settings.Suite.Repeat, Retries: t.spec.Retries, NeedsCases: t.requires.NeedsCases,
		})
	}
}

// run makes one attempt, with the images and variables that exist by now.
func (t *test) run(ctx context.Context, task work.Task) result.Verdict {
	spec, err := t.specFor(ctx, task)
	if err != nil {
		return fault.Verdict(ctx, diag.Step, err)
	}
	confirming := confirmation{task: task}
	held := t.heldRunner(task, func(outcome result.Outcome) { confirming.begin(ctx, outcome) })
	if held == nil {
		task.Routes.Await(ctx)
	}
	verdict := runAttempt(ctx, task, spec, held, t.labels.wrap(spec.Name, t.requires.LogSources, task.Sink()))
	if spec.OutputsDir != "" && !t.requires.NeedsCases {
		verdict.Cases = task.Output.CasesOf(spec.Name, task.Scope.Try, verdict.Outcome == result.Passed)
	}
	return confirming.apply(ctx, verdict)
}

// specFor is the test as the task's attempt runs it.
func (t *test) specFor(ctx context.Context, task work.Task) (executor.Test, error) {
	spec, err := t.resolve(ctx, task)
	spec.Shard.Index = ptr.Deref(task.Scope.Try.Shard, 0)
	if err == nil && len(spec.Outputs) > 0 && task.Output.OutputsDir != nil {
		spec.OutputsDir, err = task.Output.OutputsDir(spec.Name, task.Scope.Try)
	}
	return spec, err
}

// resolve fills in the images and variables that exist by now.
func (t *test) resolve(ctx context.Context, task work.Task) (spec executor.Test, err error) {
	now := t.values.now(task.State)
	spec = t.spec
	spec.Images, spec.Env = now.images, variantEnv(now.env, t.written)
	vars := withVariant(template.Vars{Known: now.vars}, t.written).Known
	spec.Templates, spec.IsPlanned = func() template.Expander { return t.templates.Running(vars, template.CommandsUnder(ctx)) }, false
	if name := spec.CompiledImage; name != "" {
		spec.Images[name] = task.CompiledImages.All()[name]
	}
	if t.chart != nil {
		if spec.Manifest, err = t.chart.installedJob(ctx, task, t.values); err != nil {
			return spec, err
		}
	}
	if t.templates.Deferred() > 0 {
		if spec.Test, err = t.expand(spec.Templates()); err != nil {
			return spec, err
		}
		if spec.Test, err = t.escapeValues(spec); err != nil {
			return spec, err
		}
	}
	return spec, nil
}
