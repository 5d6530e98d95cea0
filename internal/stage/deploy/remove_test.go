package deploy

import (
	"errors"
	"testing"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/owner/marks"
)

func TestWhatDeleteMayRemove(t *testing.T) {
	shops := marks.Marks{Lifetime: marks.UntilDeleted, Project: "shop"}
	banks := marks.Marks{Lifetime: marks.UntilDeleted, Project: "bank"}
	for name, c := range map[string]struct {
		marks              marks.Marks
		isNamespace, force bool
		want               error
	}{
		"this project's":                      {marks: shops},
		"this project's namespace":            {marks: shops, isNamespace: true},
		"version 1":                           {marks: marks.Marks{Lifetime: marks.UntilDeleted}},
		"unmarked":                            {want: errNotDeployed},
		"unmarked, by force":                  {force: true},
		"a run's":                             {marks: marks.Marks{Lifetime: marks.ForRun, Project: "shop"}, want: errNotDeployed},
		"another project's":                   {marks: banks, want: errOthersDeployed},
		"another project's, by force":         {marks: banks, force: true},
		"another project's namespace, forced": {marks: banks, isNamespace: true, force: true, want: errOthersNamespace},
	} {
		if got := checkDeletable(owner.Identity{Project: "shop"}, c.marks, c.isNamespace, c.force); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
