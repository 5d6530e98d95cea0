package application

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// Enforce has the watch collect what the rules need. It comes before Start, and before any test.
func (w *Watch) Enforce(ctx context.Context, client objects.Client, rules config.ApplicationRules) (err error) {
	w.rules = rules
	if len(rules.LogsMustNotMatch) > 0 {
		w.logs, err = scanLogs(ctx, client, rules.LogsMustNotMatch, w.record.first)
	}
	return err
}

// JudgeRules is for when the tests have ended.
func (w *Watch) JudgeRules(ctx context.Context, client objects.Client) (verdict result.Verdict) {
	verdict = result.Verdict{Outcome: result.Cancelled}
	w.inTurn(ctx, func() {
		var unreported, matches []string
		var err error
		if w.rules.MaxRestarts != nil {
			unreported, err = w.awaitLastCrashes(ctx, client)
		}
		if err == nil {
			err = w.look(ctx, client)
		}
		if err == nil && w.logs != nil {
			matches, err = w.logs.finish(ctx, client, w.record.last)
		}
		verdict = w.record.judgeRules(w.rules, matches, unreported)
		// What could not be read does not undo a breach.
		if err != nil && verdict.Outcome != result.Failed {
			verdict = fault.Verdict(ctx, diag.Deploy, err)
		}
	})
	return verdict
}

// judgeRules is given the forbidden lines, and the containers that have stopped without a report.
func (r *record) judgeRules(rules config.ApplicationRules, matches, unreported []string) result.Verdict {
	var breaches, evidence []string
	restarts := r.allRestarts()
	if rules.MaxRestarts != nil && restarts > *rules.MaxRestarts {
		breaches = append(breaches, fmt.Sprintf("restarts during the tests: %d, and maxRestarts is %d", restarts, *rules.MaxRestarts))
		evidence = r.crashes
	}
	if len(matches) > 0 {
		breaches = append(breaches, "the application printed a line that logsMustNotMatch forbids")
	}
	if len(breaches) > 0 {
		breach := diag.Breach{Rule: strings.Join(breaches, "; "), Evidence: slices.Concat(evidence, matches)}
		return result.Verdict{Outcome: result.Failed, Diagnosis: diag.Breached(breach)}
	}
	if len(unreported) > 0 {
		finding := "maxRestarts cannot be judged, since the status of a pod is out of date"
		return diag.Checked(diag.Check{Trouble: diag.CheckNotMade, Finding: finding, Evidence: unreported})
	}
	hasPods := func(w *workload) bool { return w.livePods() > 0 }
	unseen := slices.DeleteFunc(slices.Clone(r.unchecked), func(what string) bool { return !strings.HasPrefix(what, podsIn) })
	if len(unseen) > 0 || !slices.ContainsFunc(slices.Concat(r.first.workloads, r.last.workloads), hasPods) {
		finding := "the application's rules cannot be judged, since its pods were not seen"
		return diag.Checked(diag.Check{Trouble: diag.CheckNotMade, Finding: finding, Evidence: r.unchecked})
	}
	return result.Verdict{Outcome: result.Passed}
}
