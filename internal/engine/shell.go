package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// ShellForFailure opens a shell in the place of the test that failed last, of those that still fail and have a container.
// It is no round: it uses what the rounds have built and deployed, and changes no test's standing.
func (s *Session) ShellForFailure(ctx context.Context, p *plan.Plan, user hold.User, sink result.Sink) (result.Run, error) {
	var refusal error
	for _, id := range latestFailures(&s.history) {
		open, err := p.ShellFor(id.Name, user)
		if err == nil {
			return s.runShell(ctx, p, id, open, sink)
		}
		refusal = cmp.Or(refusal, err)
	}
	return result.Run{}, cmp.Or(refusal, errors.New("no test is failing; `verify shell TEST` opens a shell for any test"))
}

// latestFailures lists the tests that have not passed since they last failed, the one that ended last first.
func latestFailures(history *graph.History) []graph.ID {
	results := history.Results()
	var failing []graph.ID
	for id := range results {
		if history.IsFailing(id) {
			failing = append(failing, id)
		}
	}
	slices.SortFunc(failing, func(a, b graph.ID) int {
		endOfA, endOfB := results[a].Started.Add(results[a].Duration), results[b].Started.Add(results[b].Duration)
		return cmp.Or(endOfB.Compare(endOfA), cmp.Compare(a.Name, b.Name))
	})
	return failing
}

func (s *Session) runShell(
	ctx context.Context, p *plan.Plan, id graph.ID, open func(context.Context, work.Task) result.Verdict, sink result.Sink,
) (result.Run, error) {
	r, err := s.newRound(p, work.Output{Sink: sink}, false)
	if err != nil {
		return result.Run{}, err
	}
	defer r.shared.Clients.EndRound()
	task := runner.Task{Name: "shell:" + id.Name, Role: result.Support, Run: func(ctx context.Context, scope *runner.Scope) result.Verdict {
		scope.Emit.Progressf("starting a container like that of %s", id.Name)
		return open(template.WithProgress(ctx, scope.Emit), work.Task{Round: r.shared, ID: id, Scope: scope})
	}}
	run, err := runner.Run(process.WithUserEnv(ctx, p.Target.UserEnv), []runner.Task{task}, runner.Options{Sink: r.shared.Output.Sink})
	return p.Masker.Run(run), err
}
