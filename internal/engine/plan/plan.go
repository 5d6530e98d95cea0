// Package plan turns a config into nodes. It is the one place that knows every stage.
// Making a plan creates nothing and needs no cluster, though it asks one what to build for. A plan never changes.
package plan

import (
	"context"

	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Plan is what a run will do.
type Plan struct {
	Config   *config.Pipeline
	Target   Target
	Settings Settings
	Request  Request
	// Nodes each come after those that they need. Teardown follows them, in order, when the run ends.
	Nodes, Teardown []Node
	Requires        Requirements
	// Inputs are all the files that the plan was made from or that its nodes depend on.
	Inputs []watch.Input
	// Warnings name their subject first, if they have one, as in "TEST: text". Those with the same text are one line.
	Warnings []string
	Masker   *mask.Masker

	values  *values
	modules []*deploy.Module
	awaited []awaited
	steps   []*step
	tests   []*test
	usage   usage
	// synced names the artifacts that may be synced.
	synced []string
}

// Requirements are what the plan's nodes need between them.
type Requirements struct {
	Cluster, Docker bool
	// Jobs are those that its tests and actions would create.
	Jobs []*k8sjob.Plan
	// Rights are those that its tests need beside that.
	Rights []rights.Need
}

// Node is a piece of work, and how to run it.
type Node struct {
	graph.Node
	Role   result.Role
	Origin result.Origin
	// These four are as in runner.Task.
	Shards, Repeats, Retries int
	NeedsCases               bool
	// Run makes one attempt.
	Run func(context.Context, work.Task) result.Verdict
	// Work is set for a stage. It is what Run judges.
	Work work.Func
}

// ResetID is the node that undoes the setup of an earlier round.
var ResetID = graph.ID{Kind: graph.Reset, Name: "setup"}

// New reports all the mistakes that it can find at once. ctx is for remote manifests and the templates' commands.
func New(ctx context.Context, pipeline *config.Pipeline, target Target, settings Settings, request Request) (*Plan, error) {
	surveyor := target.Surveyor
	target.Surveyor = nil
	p, err := newPlanner(pipeline, target, settings, request)
	if err != nil {
		return nil, err
	}
	p.vars.Commands = template.CommandsUnder(process.WithUserEnv(ctx, target.UserEnv))
	// Each stage is read first, since what they use decides which images are built.
	p.readModules(ctx)
	p.readWaitFor()
	p.readSteps(ctx)
	if request.Tests != nil {
		request.Tests.addTo(ctx, p)
	}
	p.readPortForwards(ctx)
	p.chooseBuilds()
	p.chooseGoTests()
	if err := p.problems.Err(); err != nil {
		return nil, err
	}
	if err := p.chooseDestination(ctx, surveyor); err != nil {
		return nil, err
	}
	p.chooseHeldTests()
	p.chooseSyncs(ctx)
	p.warnOfUnusedImages(ctx)
	p.layOut()
	p.plan.Warnings = foldWarnings(p.plan.Warnings)
	return p.plan, nil
}

// Builds is the JSON that Skaffold's -a reads, of those built images and the supplied ones.
func (p *Plan) Builds(built map[string]string) image.Builds {
	var builds image.Builds
	for _, each := range p.values.inOrder(p.values.images(built)) {
		if each.Tag != "" {
			builds.Builds = append(builds.Builds, each)
		}
	}
	return builds
}
