package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// ShortCuts says how a round has come by the sources' new content.
type ShortCuts struct {
	HasSynced, HasBuilt bool
	// IsVoid says that the round has come to no verdict, and is run again.
	IsVoid bool
	// isUnfinished says that the next round goes on with this one's work.
	isUnfinished bool
}

// ShortCuts are those of the last round, and of any before it that it has finished the work of.
func (s *Session) ShortCuts() ShortCuts { return s.shortCuts }

func (r *round) noteShortCuts(ctx context.Context) {
	s, selection := r.session, r.shared.Selection
	earlier := s.shortCuts
	s.shortCuts = ShortCuts{
		HasSynced: selection.HasAny(graph.Sync) || earlier.isUnfinished && earlier.HasSynced,
		HasBuilt:  selection.HasAny(graph.Build) || earlier.isUnfinished && earlier.HasBuilt,
		IsVoid:    r.shared.IsVoid.Load(),
	}
	s.shortCuts.isUnfinished = s.shortCuts.IsVoid || ctx.Err() != nil
	s.state.Live.EndRound(s.shortCuts.IsVoid)
	s.state.Helper.Tell(r.shared.Output.Sink)
}

// outdateStaleBuilds has the round rebuild what it cannot sync.
func (r *round) outdateStaleBuilds(ctx context.Context, nodes []graph.Node) {
	s := r.session
	for r.plan.Settings.Sync {
		builds := r.plan.BuildsToRedo(ctx, &s.state, s.history.Preview(nodes, s.digests).Has)
		if len(builds) == 0 {
			return
		}
		for _, id := range builds {
			s.history.Outdate(id)
		}
	}
}

// retainLive forgets the images and the held Jobs that the plan no longer has, and the Jobs that the round is going to outdate.
func (r *round) retainLive() {
	has := func(kind graph.Kind, name string) bool { return r.names.has(graph.ID{Kind: kind, Name: name}) }
	r.session.state.Live.Retain(func(name string) bool { return has(graph.Build, name) || has(graph.Compile, name) })
	r.session.state.Warm.Retain(func(name string) bool { return has(graph.Test, name) })
	if r.shared.Selection.HasAny(graph.Sync, graph.Deploy, graph.Setup) || r.session.shortCuts.isUnfinished {
		r.session.state.Warm.ExpectChange()
	}
}

// makeRoom gives up the held Jobs if a pod is waiting for what they may be taking.
func (r *round) makeRoom(event result.Event) {
	if event.Kind == result.Blocked && diag.LacksRoom(event.Diagnosis) && r.session.state.Warm.MakeRoom() {
		r.shared.Output.Sink.Warnf("tests are no longer kept warm, since their pods may be in the way of others")
	}
}

// addHelperRemoval adds a task after those, unless the plan has no use for the helper. It returns what the teardown comes after.
func (r *round) addHelperRemoval(before []string) []string {
	if !r.plan.UsesHelper() {
		return before
	}
	name := r.names.of(plan.HelperID)
	r.tasks = append(r.tasks, runner.Task{
		Name: name, Role: result.Support, Stage: result.CleanupStage, Needs: before, Finally: true, Run: r.removeHelper,
	})
	return []string{name}
}

func (r *round) removeHelper(ctx context.Context, scope *runner.Scope) result.Verdict {
	state := &r.session.state
	defer r.removeAtEnd(scope, func(creator graph.ID, _ owner.Key) bool { return creator == plan.HelperID })
	// The Jobs go while the other tasks do their work.
	state.Warm.Retain(func(string) bool { return false })
	scope.Defer(result.Resource{Kind: "held Jobs of run", Name: r.plan.Target.RunID}, func(context.Context) error {
		var failures []error
		for _, leftover := range state.Warm.Close() {
			failures = append(failures, fmt.Errorf("%s: %s", leftover.Resource, leftover.Cause))
		}
		return errors.Join(failures...)
	})
	state.Live.Close()

	ctx, release := r.limitAfterStop(ctx, r.patience()+removalGrace, func() {})
	defer release()
	err := r.plan.Restore(ctx, work.Task{Round: r.shared, ID: plan.HelperID, Scope: scope})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return fault.Verdict(context.WithoutCancel(ctx), diag.Deploy, err)
}
