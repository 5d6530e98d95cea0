package diag

import (
	"time"

	"github.com/verify/verify/pkg/result"
)

// CheckTrouble is a way for an http, assert or refused test not to pass.
type CheckTrouble int

// The troubles.
const (
	// CheckPending is a check that does not hold, and still has time.
	CheckPending CheckTrouble = iota
	// CheckUnmet is one whose time has passed.
	CheckUnmet
	// CheckBroken is an assertion that held, but not for as long as it had to.
	CheckBroken
	// CheckInvalid is one that asks for what cannot be.
	CheckInvalid
	// CheckNotMade is one that got no answer to judge.
	CheckNotMade
)

// Check is what a check has found.
type Check struct {
	Trouble CheckTrouble
	// Finding is one line, such as "deployment/shop: status.readyReplicas: wanted 2, got 1".
	Finding  string
	Evidence []string
	// Waited, unless 0, is how long the check was given.
	Waited time.Duration
}

// Checked gives the verdict on a check that has not passed. That is Failed if it was made and does not hold, and otherwise Error.
func Checked(c Check) result.Verdict {
	verdict := result.Verdict{Outcome: result.Error, Diagnosis: apply(checkRules(), c)}
	if c.Trouble == CheckUnmet || c.Trouble == CheckBroken {
		verdict.Outcome = result.Failed
	}
	return verdict
}

func checkRules() []rule[Check] {
	is := func(trouble CheckTrouble) func(Check) *finding {
		return func(c Check) *finding {
			f := found("%s", c.Finding)
			if c.Waited > 0 {
				f = found("after %s, %s", c.Waited, c.Finding)
			}
			return f.citing(c.Evidence...).when(c.Trouble == trouble)
		}
	}
	return []rule[Check]{
		{Rule{"check-pending", result.Progressing, "A check does not hold yet.", "Wait; `within` says for how long."}, is(CheckPending)},
		{
			Rule{"check-unmet", result.Hopeless, "A check has not come true in time.", "If it only needs more time, raise `within`."},
			is(CheckUnmet),
		},
		{
			Rule{"check-broken", result.Hopeless, "An assertion has not stayed true for its `holdsFor`.", "Find out what changed the object."},
			is(CheckBroken),
		},
		{
			Rule{
				"check-invalid", result.Hopeless, "A check names a field that cannot exist, or its expression cannot be evaluated.",
				"",
			},
			is(CheckInvalid),
		},
		{
			Rule{"check-not-made", result.Hopeless, "A check got no answer that it could judge.", ""},
			is(CheckNotMade),
		},
	}
}

// Breach is a way for a test to fail, or not to run, that its exit code does not tell. The first field set counts.
type Breach struct {
	// Rule says which of the application's rules was broken.
	Rule string
	// Service names one that did not become ready, and ServiceTrouble says why.
	Service, ServiceTrouble string
	// HasFailedCases says that Go tests failed, though their program exited 0.
	HasFailedCases bool
	Evidence       []string
}

// ServiceStarting explains the wait for one of a test's services.
func ServiceStarting(name string) *result.Diagnosis {
	d := NotReady(Unready{Name: "service " + name, Status: "it is not ready yet"})
	d.State, d.Fix = result.MayHeal, "Check its port and its output, or raise --patience."
	return d
}

// Breached explains a Breach. Its zero value is a goTest that ran no test.
func Breached(b Breach) *result.Diagnosis { return apply(breachRules(), b) }

func breachRules() []rule[Breach] {
	return []rule[Breach]{
		{
			Rule{"application-rule", result.Hopeless, "The application broke a rule under `application`.", ""},
			func(b Breach) *finding { return found("%s", b.Rule).citing(b.Evidence...).when(b.Rule != "") },
		},
		{
			Rule{
				"service-not-ready", result.Hopeless, "One of a test's `services` did not start.",
				"Check that the service listens on its `port`, or passes its readinessProbe.",
			},
			func(b Breach) *finding {
				return found("service %s did not become ready: %s", b.Service, b.ServiceTrouble).citing(b.Evidence...).when(b.Service != "")
			},
		},
		{
			Rule{
				"cases-failed", result.Hopeless, "Go tests did not pass, but their program exited 0.",
				"Have TestMain exit with the code of m.Run.",
			},
			func(b Breach) *finding {
				return found("Go tests did not pass, though they exited 0").when(b.HasFailedCases)
			},
		},
		{
			Rule{
				result.CodeNoCases, result.Hopeless, "A `goTest` ran no test, or all of them were skipped.",
				"Check its packages, tags and flags, and why its tests skip themselves.",
			},
			func(Breach) *finding { return found("no Go test ran") },
		},
	}
}
