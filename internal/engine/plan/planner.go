package plan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// planner lasts for one call of New. What a node runs must not refer to it.
type planner struct {
	plan     *Plan
	problems textfile.Problems
	// vars are what templates see at this point of the pipeline. Each step that sets a variable adds to them.
	vars template.Vars

	setup, teardown []*step
	// companions are the objects beside the Jobs of `verify job`.
	companions []manifest.Object
	// usage has the images that the parts read so far name, and used the names of the artifacts that may run.
	usage   usage
	used    map[string]bool
	toBuild []build.Artifact
	// sharedBuild has what all builds share, but for the variables.
	sharedBuild build.Options
	// imageNodes has, for each artifact that is built, the nodes after which its image can be used.
	imageNodes map[string]imageNodes
	testInputs testInputs
	// warmNodes start the Jobs of those tests ahead of their turn.
	warmNodes map[*test][]graph.ID
	// goTests are the images that Go tests are compiled into.
	goTests []build.Artifact
	// chartTests has the charts' by name, and chosen names the tests that were asked for.
	chartTests map[string]*chartTest
	chosen     map[string]bool
}

func newPlanner(pipeline *config.Pipeline, target Target, settings Settings, request Request) (*planner, error) {
	settings.Masker = cmp.Or(settings.Masker, mask.New())
	settings.HideSecrets(pipeline)
	values, err := newValues(pipeline, target, settings)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Config: pipeline, Target: target, Settings: settings, Request: request,
		Inputs:   watch.Paths(slices.Concat(pipeline.Files, settings.Files)...),
		Warnings: slices.Concat(pipeline.Warnings, target.Warnings),
		Masker:   settings.Masker,
		values:   values,
	}
	plan.Requires.Cluster = target.IsEphemeral || len(settings.WaitFor) > 0
	return &planner{
		plan: plan, vars: values.beforeRun(), used: map[string]bool{}, testInputs: newTestInputs(), chartTests: map[string]*chartTest{},
	}, nil
}

func (p *planner) warnf(format string, args ...any) {
	p.plan.Warnings = append(p.plan.Warnings, fmt.Sprintf(format, args...))
}

// layOut makes the nodes. Each stage needs the gate, which is the last nodes of the stage before it.
func (p *planner) layOut() {
	p.addBuildNodes()
	p.addCompileNodes()
	gate := p.addNamespaceNode()
	if p.plan.Request.Application == Undeploy {
		p.addUndeployNodes()
		return
	}
	p.addWarmNodes(slices.Clone(gate))
	gate = append(gate, p.addResetNode(gate))
	gate = p.addDeployNodes(gate)
	gate = p.addRefreshNode(gate)
	gate = p.addWaitForNode(gate)
	gate = p.addSyncedSetupNode(gate)
	gate = p.addSetupNodes(gate)
	gate = p.addForwardNode(gate)
	gate = p.addCompanionsNode(gate)
	barrier := p.addTestsBarrierNode(gate)
	p.addTestNodes(slices.Concat(gate, barrier), p.addCheckNode(gate, barrier))
	if len(p.plan.tests) > 0 {
		p.addWatchNode(p.addRulesNode())
		p.addApplicationLogsNode()
		p.addNextRoundNode()
	}
	if len(p.plan.tests) > 0 || p.plan.Request.AllowsNoTests {
		p.addTeardownNodes()
	}
}

func (p *planner) add(node Node) graph.ID {
	p.plan.Nodes = append(p.plan.Nodes, node)
	p.plan.Inputs = append(p.plan.Inputs, node.Inputs...)
	return node.ID
}

// stageNode makes a node around the tests, whose error is its verdict.
func stageNode(node graph.Node, stage diag.Stage, do work.Func) Node {
	phase := result.Running
	switch stage {
	case diag.Build:
		phase = result.Building
	case diag.Deploy:
		phase = result.Deploying
	default:
	}
	return Node{Node: node, Role: result.Support, Work: do, Run: func(ctx context.Context, task work.Task) result.Verdict {
		task.Sink().Enter(phase)
		return verdictOf(ctx, task, stage, do(ctx, task))
	}}
}

// fingerprint sums up parts of a config, or other plain data.
func fingerprint(parts ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(parts); err != nil {
		panic(err) // only a mistake of ours could pass something that is not data
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// folderOf is in each fingerprint of a module, since the same words mean other files in another folder.
func folderOf(module config.Module) string { return module.Resolve("", ".") }

func usesOf(sets ...*template.Set) template.Uses {
	var uses template.Uses
	for _, set := range sets {
		uses = uses.With(set.Uses())
	}
	return uses
}

func sourcesOf(sets ...*template.Set) []string {
	var sources []string
	for _, set := range sets {
		sources = append(sources, set.Sources()...)
	}
	return sources
}

func moduleName(pipeline *config.Pipeline, index int) string {
	switch name := pipeline.Modules[index].Name; {
	case name != "":
		return name
	case len(pipeline.Modules) == 1:
		return "app"
	}
	return fmt.Sprint("config-", index+1)
}

// asGoal makes the node what its command is for. count is called once the node has run.
func asGoal(node Node, count func(work.Task) result.Effects) Node {
	run := node.Run
	node.Role = result.Goal
	node.Run = func(ctx context.Context, task work.Task) result.Verdict {
		verdict := run(ctx, task)
		verdict.Effects = count(task)
		return verdict
	}
	return node
}
