package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/pkg/result"
)

func TestLatestFailures(t *testing.T) {
	// Each test has its outcomes round by round. The later in this list, the later it ends.
	tests := []struct {
		name     string
		outcomes []result.Outcome
	}{
		{"then-skipped", []result.Outcome{result.Failed, result.Skipped}},
		{"failed", []result.Outcome{result.Failed}},
		{"in-error", []result.Outcome{result.Passed, result.Error}},
		{"mended", []result.Outcome{result.Failed, result.Passed}},
		{"never-run", nil},
	}
	var (
		history graph.History
		nodes   []graph.Node
	)
	for _, test := range tests {
		nodes = append(nodes, graph.Node{ID: graph.ID{Kind: graph.Test, Name: test.name}})
	}
	history.Begin(nodes, nil)
	for i, test := range tests {
		for _, outcome := range test.outcomes {
			history.End(nodes[i].ID, result.Task{Verdict: result.Verdict{Outcome: outcome}, Duration: time.Duration(i) * time.Second})
		}
	}

	want := []graph.ID{nodes[2].ID, nodes[1].ID, nodes[0].ID}
	if got := latestFailures(&history); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
