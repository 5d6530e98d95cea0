package engine

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// earlierRemovalsID is the task under which the last round removes what the earlier ones created.
var earlierRemovalsID = graph.ID{Kind: graph.Undo, Name: "loop"}

func (r *round) addEarlierRemovals() {
	entries := r.session.state.Ledger.Entries(func(creator graph.ID, _ owner.Key) bool { return creator != plan.HelperID })
	if len(entries) == 0 {
		return
	}
	r.tasks = append(r.tasks, runner.Task{
		Name: r.names.of(earlierRemovalsID), Role: result.Support, Stage: result.CleanupStage, Finally: true,
		Run: func(_ context.Context, scope *runner.Scope) result.Verdict {
			r.deferAll(scope, entries)
			return result.Verdict{Outcome: result.Passed}
		},
	})
}

// removeAtEnd hands entries of the ledger to the runner, which removes them in reverse once every task has ended.
func (r *round) removeAtEnd(scope *runner.Scope, matches func(graph.ID, owner.Key) bool) {
	r.deferAll(scope, r.session.state.Ledger.Entries(matches))
}

func (r *round) deferAll(scope *runner.Scope, entries []owner.Entry) {
	for _, entry := range entries {
		if entry.EndsWithProcess && r.plan.Settings.StaysAttached {
			continue // Session.Detach ends it
		}
		scope.Defer(entry.Resource, func(ctx context.Context) error {
			ctx, release := r.limitAfterStop(ctx, r.patience()+removalGrace, func() {})
			defer release()
			if entry.EndsWithProcess {
				return entry.Remove(ctx)
			}
			err := settle(ctx, entry, fateOf(r.plan.Request.Application, r.plan.Settings.Keep, r.outcomes()))
			return objects.WarnIfHeld(scope.Emit, err)
		})
	}
}

// settle carries out an entry's fate. What is kept is offered for hand-over too, since `verify clean` would remove it later.
func settle(ctx context.Context, entry owner.Entry, decided fate) error {
	if decided == staysDeployed {
		return nil
	}
	stays, err := entry.HandOver(ctx, nil)
	if err != nil || stays {
		return err
	}
	if decided == isKept {
		return runner.ErrKept
	}
	return entry.Remove(ctx)
}

// releaseHoldings comes after the removals, and leaves what still exists to other runs.
func (r *round) releaseHoldings(ctx context.Context) {
	r.session.state.Holdings.Release(context.WithoutCancel(ctx), r.session.env.objects.For(r.shared.Output.Sink))
}

// outcomes are those of this round's tasks, and of the tests as they stand.
func (r *round) outcomes() []result.Outcome {
	var outcomes []result.Outcome
	for _, test := range r.session.history.Results() {
		outcomes = append(outcomes, test.Outcome)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, task := range r.ended {
		outcomes = append(outcomes, task.Outcome)
	}
	return outcomes
}

// fate is what becomes of the objects that a session has created.
type fate int

const (
	isRemoved fate = iota
	// isKept leaves them for inspection, and lists them.
	isKept
	// staysDeployed leaves them because that is what the command is for.
	staysDeployed
)

func fateOf(application plan.Application, keep k8sjob.Keep, outcomes []result.Outcome) fate {
	allPassed := !slices.ContainsFunc(outcomes, func(outcome result.Outcome) bool { return outcome != result.Passed })
	switch {
	case application == plan.DeployToStay && allPassed:
		return staysDeployed
	case slices.ContainsFunc(outcomes, keep.Keeps):
		return isKept
	}
	return isRemoved
}
