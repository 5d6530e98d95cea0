package plan

import (
	"context"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

// addRulesNode adds the test that judges the config's rules for the application, once the others have ended.
func (p *planner) addRulesNode() []graph.ID {
	_, runsConfigsTests := p.plan.Request.Tests.(Selected)
	if p.plan.values.rules.IsEmpty() || !runsConfigsTests {
		return nil
	}
	if !p.hasApplication() {
		p.warnf("the rules under `application` are not checked, since this run deploys nothing and waits for nothing; add --wait-for")
		return nil
	}
	var tests []graph.ID
	for _, t := range p.plan.tests {
		tests = append(tests, testID(t.spec.Name))
	}
	node := graph.Node{ID: testID(config.ApplicationTest), After: append([]graph.ID{checkID}, tests...), Lifetime: graph.Final}
	return []graph.ID{p.add(Node{Node: node, Role: result.Test, Run: func(ctx context.Context, task work.Task) result.Verdict {
		watch := task.Watch.Load()
		switch {
		case task.IsStopped():
			return result.Verdict{Outcome: result.Cancelled}
		case watch == nil:
			return result.Verdict{Outcome: result.Skipped} // the check has said why no test ran
		}
		verdict := watch.JudgeRules(ctx, task.Objects())
		// In a dev loop, a round of other tests would pass without what broke the rule.
		if verdict.Outcome != result.Passed {
			for _, id := range tests {
				task.RedoNextRound(id)
			}
		}
		confirming := confirmation{task: task}
		return confirming.apply(ctx, verdict)
	}})}
}
