package plan

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// readPortForwards puts Skaffold's before the setup, if a test or the user could use them.
func (p *planner) readPortForwards(ctx context.Context) {
	isForTest := slices.ContainsFunc(p.plan.tests, func(t *test) bool { return t.requires.PortForwards })
	if !p.plan.Settings.PortForward.User && !isForTest || p.plan.Settings.WillNotRun {
		return
	}
	var written []config.Step
	for _, module := range p.plan.Config.Modules {
		written = append(written, module.ForwardSteps()...)
	}
	afterSetup := p.vars
	p.vars = p.plan.values.beforeRun()
	p.vars.Commands = afterSetup.Commands
	forwards := p.readStepList(ctx, written)
	p.vars = afterSetup
	for _, s := range forwards {
		// A person reads which port it has become. A test would ask whatever holds the one in the config.
		s.mayMovePort = !isForTest
	}
	p.setup = append(forwards, p.setup...)
}

// addForwardNode comes after the setup, so that the config's own forwards get their local ports first.
func (p *planner) addForwardNode(gate []graph.ID) []graph.ID {
	modes := p.plan.Settings.PortForward
	if !modes.FindsPorts() {
		return gate
	}
	if !p.hasApplication() {
		// With User, the flag may be there for the config's own entries alone.
		if !modes.User {
			p.warnf("--port-forward has nothing to forward: this command deploys nothing, and waits for nothing")
		}
		return gate
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Forward, Name: "application"}, Needs: gate}
	return []graph.ID{p.add(stageNode(node, diag.Step, func(ctx context.Context, task work.Task) error {
		forwards := &task.Forwards
		err := forwards.Update(ctx, task.Objects(), modes, task.Application.Objects(work.AnyNode))
		if !forwards.IsEmpty() {
			task.Ledger.For(task.ID).Add(owner.Entry{
				Key:             owner.Key{Kind: "port-forward", Name: task.ID.Name},
				Resource:        result.Resource{Kind: "port-forward", Name: task.ID.Name},
				EndsWithProcess: true,
				Remove: func(context.Context) error {
					forwards.Close()
					return nil
				},
			})
		}
		return err
	}))}
}
