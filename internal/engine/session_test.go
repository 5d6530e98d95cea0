package engine

import (
	"testing"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/pkg/result"
)

func (l *loop) pick(text string) {
	l.Helper()
	planned, err := l.freshPlan()
	l.check(err)
	pick, err := planned.Pick(text)
	l.check(err)
	l.session.Pick(pick)
}

func TestAPickNeverLooksBetterThanWhatIsKnown(t *testing.T) {
	l := newPartsLoop(t)
	l.pick("car")
	l.wantStanding("cart", "cart=passed web=passed whole=passed passed")
	l.session.Rerun(true)
	l.wantStanding("cart", "cart=passed web=passed whole=passed passed")

	t.Log("a test outside the pick loses its pass once it is due, and runs when all are picked again")
	l.write("cart/source", "2")
	l.wantStanding("cart", "cart=passed web=passed whole=skipped error")
	l.wantStanding("", "cart=passed web=passed whole=skipped error")
	l.outcomes["whole"] = result.Failed
	l.pick("")
	l.wantStanding("whole", "cart=passed web=passed whole=failed failed")

	t.Log("it keeps a failure")
	l.pick("cart")
	l.write("cart/source", "3")
	l.wantStanding("cart", "cart=passed web=passed whole=failed failed")

	t.Log("a new test has not passed")
	l.edit("verify.yaml", "name: whole", "name: new")
	l.wantStanding("", "cart=passed web=passed new=skipped error")

	t.Log("a pick that has lost its tests ends")
	l.edit("verify.yaml", "name: cart,", "name: basket,")
	l.wantStanding("basket new", "basket=passed web=passed new=passed passed")
	if pick := l.session.Picked(); pick != "" {
		t.Errorf("%q is still picked", pick)
	}
}

func TestAPickedTestBringsWhatItNeeds(t *testing.T) {
	inEmptyFolder(t)
	l := newLoop(t, shopFiles())
	l.round()
	l.pick("api")
	l.wantRound("api" + checked)
	l.write("smoke.sh", "changed")
	l.wantRound("smoke" + checked)
}

func TestRedoAll(t *testing.T) {
	inEmptyFolder(t)
	l := newLoop(t, shopFiles())
	l.round()
	l.session.RedoAll()
	l.wantRound("build:app build:tester build:seeder build:named test:app:1" + afterReset)
	l.wantRound("")

	rebuilds := &l.session.state.Rebuilds
	app, tester := graph.ID{Kind: graph.Build, Name: "app"}, graph.ID{Kind: graph.Build, Name: "tester"}
	rebuilds.NoteDone(app)
	if rebuilds.IsDue(app) || !rebuilds.IsDue(tester) {
		t.Error("a build has to do without the cache until it has passed, and no longer")
	}
}
