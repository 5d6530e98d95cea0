package deploy

import (
	"testing"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
)

func TestWhoseInstancesAreLeftovers(t *testing.T) {
	id := owner.Identity{Project: "ours"}
	for name, c := range map[string]struct {
		marks           marks.Marks
		ofDeploy, ofRun bool
	}{
		"nobody's":                  {},
		"deployed":                  {marks: marks.Marks{Lifetime: marks.UntilDeleted, Project: "ours"}, ofDeploy: true},
		"deployed just now":         {marks: marks.Marks{Lifetime: marks.UntilDeleted, Project: "ours", Holder: marks.Owner()}},
		"another project's":         {marks: marks.Marks{Lifetime: marks.UntilDeleted, Project: "theirs"}},
		"of no known project":       {marks: marks.Marks{Lifetime: marks.UntilDeleted}},
		"kept":                      {marks: marks.Marks{Lifetime: marks.ForRun, Project: "ours"}, ofRun: true},
		"kept by another project":   {marks: marks.Marks{Lifetime: marks.ForRun, Project: "theirs"}},
		"this run's":                {marks: marks.Marks{Lifetime: marks.ForRun, Project: "ours", Holder: marks.Owner()}},
		"of a run that may be live": {marks: marks.Marks{Lifetime: marks.ForRun, Project: "ours", Holder: "v1 elsewhere 1 1"}},
	} {
		if got := (Leftovers{OfDeploys: true}).includes(id, c.marks); got != c.ofDeploy {
			t.Errorf("%s: counted as a deploy's: %t", name, got)
		}
		if got := (Leftovers{OfEndedRuns: true}).includes(id, c.marks); got != c.ofRun {
			t.Errorf("%s: counted as an ended run's: %t", name, got)
		}
	}
}

func TestEachPartOfAnOriginCounts(t *testing.T) {
	origin := OriginOf("skaffold.yaml", "a", "test")
	for part, other := range map[string]Origin{
		"file":      OriginOf("sub/skaffold.yaml", "a", "test"),
		"name":      OriginOf("skaffold.yaml", "b", "test"),
		"namespace": OriginOf("skaffold.yaml", "a", "other"),
	} {
		if other == origin {
			t.Errorf("another %s gives the same origin", part)
		}
	}
}
