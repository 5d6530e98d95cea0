package engine

import (
	"slices"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
)

// taskNames are what the runner and the user call a plan's nodes.
type taskNames struct {
	names   map[graph.ID]string
	ids     map[string]graph.ID
	inOrder []graph.ID
}

// nameTasks lets a test keep its name, even one such as deploy:app that a stage would have had.
func nameTasks(p *plan.Plan) taskNames {
	t := taskNames{names: map[graph.ID]string{}, ids: map[string]graph.ID{}}
	for _, node := range slices.Concat(p.Nodes, p.Teardown) {
		t.inOrder = append(t.inOrder, node.ID)
	}
	t.inOrder = append(t.inOrder, earlierRemovalsID, plan.HelperID)
	for _, id := range t.inOrder {
		if id.Kind == graph.Test {
			t.add(id)
		}
	}
	for _, id := range t.inOrder {
		if id.Kind != graph.Test {
			t.add(id)
		}
	}
	return t
}

func (t taskNames) add(id graph.ID) {
	name := id.String()
	for t.ids[name] != (graph.ID{}) {
		name += " (stage)"
	}
	t.names[id], t.ids[name] = name, id
}

func (t taskNames) has(id graph.ID) bool { return t.names[id] != "" }

func (t taskNames) of(id graph.ID) string { return t.names[id] }

func (t taskNames) ofAll(ids []graph.ID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = t.names[id]
	}
	return names
}
