package owner

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/internal/cluster/owner/marks"
)

const another = "v1 another-machine 1 1 word"

var thisRun = Identity{RunID: "ci-1", Lifetime: marks.ForRun, Project: "shop", Namespace: "staging"}

func madeFor(lifetime marks.Lifetime, project, holder string) marks.Marks {
	return marks.Marks{Lifetime: lifetime, Project: project, Holder: holder, RunID: thisRun.RunID}
}

func TestWhoMayTakeAndAdopt(t *testing.T) {
	for name, c := range map[string]struct {
		marks   marks.Marks
		process marks.Status
		want    standing
	}{
		"unmarked":                         {marks.Marks{}, marks.Unknown, foreign},
		"created by this run":              {thisRun.NewMarks(), marks.Alive, own},
		"claimed by this run":              {thisRun.holding(marks.Marks{}), marks.Alive, foreign},
		"a live run's":                     {madeFor(marks.ForRun, "shop", another), marks.Alive, inUse},
		"the same id on another machine":   {madeFor(marks.ForRun, "shop", another), marks.Unknown, inUse},
		"a killed run's":                   {madeFor(marks.ForRun, "shop", another), marks.Dead, abandoned},
		"kept on another machine":          {madeFor(marks.ForRun, "shop", ""), marks.Unknown, abandoned},
		"kept with version 1 marks":        {madeFor(marks.ForRun, "", ""), marks.Unknown, abandoned},
		"kept by another project":          {madeFor(marks.ForRun, "bank", ""), marks.Unknown, foreign},
		"another project's killed run's":   {madeFor(marks.ForRun, "bank", another), marks.Dead, foreign},
		"another project's, held here":     {madeFor(marks.ForRun, "bank", marks.Owner()), marks.Alive, foreign},
		"claimed by a live run":            {madeFor("", "", another), marks.Alive, inUse},
		"claimed by a killed run":          {madeFor("", "", another), marks.Dead, foreign},
		"deployed by this project":         {madeFor(marks.UntilDeleted, "shop", ""), marks.Unknown, deployed},
		"deployed with version 1 marks":    {madeFor(marks.UntilDeleted, "", ""), marks.Unknown, deployed},
		"deployed by another project":      {madeFor(marks.UntilDeleted, "bank", ""), marks.Unknown, foreign},
		"deployed, and used by a live run": {madeFor(marks.UntilDeleted, "shop", another), marks.Unknown, inUse},
		"deployed, and used by a dead run": {madeFor(marks.UntilDeleted, "shop", another), marks.Dead, deployed},
		"of a lifetime that is not known":  {madeFor("later", "shop", ""), marks.Unknown, foreign},
	} {
		if got := thisRun.standingOf(c.marks, c.process); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestWhatIsLeftOfTheMarksAfterARun(t *testing.T) {
	deploy := thisRun
	deploy.Lifetime = marks.UntilDeleted
	shops := marks.Marks{Lifetime: marks.UntilDeleted, Project: "shop"}
	banks := marks.Marks{Lifetime: marks.UntilDeleted, Project: "bank"}
	released := marks.Marks{Lifetime: marks.UntilDeleted}
	adopted := marks.Marks{Lifetime: marks.ForRun, Project: "shop", RunID: "ci-1", Home: "staging"}
	kept := marks.Marks{Lifetime: marks.ForRun, Project: "shop", RunID: "old", Home: "other"}
	keptByBank := marks.Marks{Lifetime: marks.ForRun, Project: "bank", RunID: "old", Home: "other"}
	for name, c := range map[string]struct {
		by           Identity
		before, want marks.Marks
	}{
		"someone else's stays unmarked":      {thisRun, marks.Marks{}, marks.Marks{}},
		"a deploy does not make it its own":  {deploy, marks.Marks{}, marks.Marks{}},
		"a deploy's stays so":                {thisRun, shops, shops},
		"another project's stays so":         {deploy, banks, banks},
		"a run gives version 1 no project":   {thisRun, released, released},
		"a deploy gives version 1 a project": {deploy, released, shops},
		"a run leaves what another kept":     {thisRun, keptByBank, keptByBank},
		"a deploy leaves what another kept":  {deploy, keptByBank, keptByBank},
		"a deploy adopts to stay":            {deploy, kept, shops},
		"a run adopts under its own id":      {thisRun, kept, adopted},
	} {
		taken := c.by.taking(c.before, c.by.judge(c.before))
		if diff := cmp.Diff(c.want, taken.Unheld()); diff != "" || !isHeldHere(taken) {
			t.Errorf("%s: held by %q, and then (-want +got):\n%s", name, taken.Holder, diff)
		}
	}
}

func TestWhatKeepsANamespace(t *testing.T) {
	ofDeploy, ofRun := madeFor(marks.UntilDeleted, "shop", ""), madeFor(marks.ForRun, "shop", "v1 landlord 1 1")
	for name, c := range map[string]struct {
		namespace, content marks.Marks
		process            marks.Status
		isRelease, want    bool
	}{
		"an unmarked object":              {namespace: ofDeploy},
		"an unmarked release":             {namespace: ofDeploy, isRelease: true, want: true},
		"this project's object":           {namespace: ofDeploy, content: ofDeploy},
		"another project's object":        {namespace: ofDeploy, content: madeFor(marks.UntilDeleted, "bank", ""), want: true},
		"what another project kept":       {namespace: ofDeploy, content: madeFor(marks.ForRun, "bank", ""), want: true},
		"a version 1 deploy's object":     {namespace: ofDeploy, content: madeFor(marks.UntilDeleted, "", ""), want: true},
		"a live run's":                    {namespace: ofDeploy, content: madeFor(marks.ForRun, "shop", another), want: true},
		"a dead run's":                    {namespace: ofDeploy, content: madeFor(marks.ForRun, "shop", another), process: marks.Dead},
		"another project's in a run's":    {namespace: ofRun, content: madeFor(marks.ForRun, "bank", ""), want: true},
		"a run's own":                     {namespace: ofRun, content: ofRun},
		"a release that its test made":    {namespace: ofRun, isRelease: true},
		"a deploy's in a run's namespace": {namespace: ofRun, content: ofDeploy, want: true},
	} {
		if got := isTenant(c.namespace, c.content, c.process, c.isRelease); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
