package plan

import (
	"fmt"
	"slices"

	"github.com/verify/verify/pkg/result"
)

// checkWithoutTests says why the request cannot be met by a config that has no tests. names are those of the tests that were asked for.
func (p *planner) checkWithoutTests(names []string) error {
	file, choice := p.plan.Config.File, p.plan.Settings.Selection
	switch {
	case !p.plan.Request.AllowsNoTests:
		return fmt.Errorf("%s has no tests: add some under `verify:`. To build and deploy as `skaffold run` does, use `verify deploy`", file)
	case len(names)+len(choice.Tags)+len(choice.Exclude) > 0 || choice.Failed != nil:
		return fmt.Errorf("%s has no tests to select from: add some under `verify:`, or leave the selection out", file)
	case !p.hasWorkBesideTests():
		return fmt.Errorf("%s has no tests, and nothing to build, deploy or forward", file)
	}
	return nil
}

func (p *planner) hasWorkBesideTests() bool {
	for _, module := range p.plan.Config.Modules {
		if len(module.Build.Artifacts)+len(module.PortForward) > 0 {
			return true
		}
	}
	return p.hasManifests() || len(p.setup)+len(p.plan.Settings.WaitFor) > 0
}

// IsUntested reports whether the plan has no test or check of an image, and was allowed that.
func (p *Plan) IsUntested() bool {
	return p.Request.AllowsNoTests && !slices.ContainsFunc(p.Nodes, func(node Node) bool { return node.Role == result.Test })
}
