package plan

import (
	"errors"
	"slices"

	"github.com/verify/verify/pkg/config"
)

// argsFor gives --args to the tests that were asked for, and not to those that they only need. A chart's tests take none.
func (p *planner) argsFor(test config.Test) []string {
	if !p.chosen[test.Name] {
		return nil
	}
	return p.plan.Settings.Args
}

// checkArgs refuses arguments that no test would get.
func (p *planner) checkArgs() error {
	getsArgs := func(t *test) bool { return len(t.spec.Args) > 0 && t.requires.TakesArgs }
	if len(p.plan.Settings.Args) > 0 && len(p.problems) == 0 && !slices.ContainsFunc(p.plan.tests, getsArgs) {
		return errors.New("none of the selected tests has a command for --args to go to")
	}
	return nil
}
