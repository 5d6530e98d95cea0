package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/diag"
)

// addResetNode has the whole setup undone and taken again if any step, or an image that one runs, has changed.
// It comes before the deployments, which mend whatever the undoing takes from them.
func (p *planner) addResetNode(gate []graph.ID) graph.ID {
	node := graph.Node{ID: ResetID, After: gate, Undoes: true}
	var fingerprints []string
	for _, s := range p.setup {
		fingerprints = append(fingerprints, s.fingerprint())
		node.Inputs = append(node.Inputs, s.inputs()...)
		node.RedoneWith = append(node.RedoneWith, p.nodesFor(s.images(), s.uses()).builds...)
	}
	node.Fingerprint = fingerprint(fingerprints, node.RedoneWith)
	return p.add(stageNode(node, diag.Step, resetSetup))
}

// resetSetup goes on after a teardown step that fails, which would otherwise block every later round.
func resetSetup(ctx context.Context, task work.Task) error {
	task.Sink().Progressf("running the teardown steps, since the setup has to run again")
	for _, take := range task.EarlierTeardown {
		err := take(ctx, task)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			task.Sink().Warnf("a teardown step failed: %v", err)
		}
	}
	err := task.Ledger.RemoveNow(ctx, task.Sink(), func(creator graph.ID, _ owner.Key) bool {
		return creator.Kind == graph.Setup || creator == ResetID
	})
	if err == nil {
		task.Variables.Clear()
	}
	return err
}

func (p *planner) addSetupNodes(gate []graph.ID) []graph.ID {
	// A step may take an image's name from a variable, so each waits for every image.
	images := p.nodesFor(nil, template.Uses{Any: true})
	setup := p.setup
	for i, s := range setup {
		node := graph.Node{
			ID:          graph.ID{Kind: graph.Setup, Name: s.nameAt(i)},
			Needs:       gate,
			After:       slices.Concat(images.builds, images.checks),
			RedoneWith:  []graph.ID{ResetID},
			Fingerprint: s.fingerprint(),
		}
		if !s.IsRepeatable() {
			node.Lifetime = graph.UntilUndone
		}
		gate = []graph.ID{p.add(stageNode(node, diag.Step, func(ctx context.Context, task work.Task) error {
			return takeSetupStep(ctx, task, s, setup[i+1:])
		}))}
	}
	return gate
}

// takeSetupStep deals with what an earlier round's try of the step has left.
func takeSetupStep(ctx context.Context, task work.Task, s *step, later []*step) error {
	if !s.IsRepeatable() {
		// What an unfinished try created would be in the way.
		err := task.Ledger.RemoveNow(ctx, task.Sink(), func(creator graph.ID, _ owner.Key) bool { return creator == task.ID })
		if err != nil {
			return err
		}
	}
	variable := s.Config.Yields()
	before, wasSet := task.Variables.All()[variable]
	// A change to the step's file undoes the whole setup, as a change to the step does.
	err := s.take(ctx, task, func(input watch.Input) { task.NoteRead(ResetID, input) })
	if err != nil || !wasSet || task.Variables.All()[variable] == before {
		return err
	}
	if slices.ContainsFunc(later, func(other *step) bool { return !other.IsRepeatable() && other.reads(variable) }) {
		task.Outdate(ResetID)
		return fmt.Errorf("%s has a new value, so the next round runs the setup again", variable)
	}
	return nil
}

func (p *planner) addTeardownNodes() {
	for i, s := range p.teardown {
		node := graph.Node{ID: graph.ID{Kind: graph.Teardown, Name: s.nameAt(i)}, Lifetime: graph.Final}
		p.plan.Teardown = append(p.plan.Teardown, stageNode(node, diag.Step, func(ctx context.Context, task work.Task) error {
			return s.take(ctx, task, func(watch.Input) {})
		}))
	}
}
