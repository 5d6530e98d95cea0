package plan

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/stage/application"
	"github.com/verify/verify/internal/stage/deploy"
)

func (d deployment) hookSupport(task work.Task) deploy.HookSupport {
	return deploy.HookSupport{
		Application: func() []objects.Ref { return task.Application.Objects(work.IsDeployment) },
		Await:       func(ctx context.Context) error { return d.awaitFreshPods(ctx, task) },
		SkipsWait:   !d.waits,
		Visits:      &task.HookVisits,
		OnAfterHook: func(hook deploy.AfterHook) { task.Application.NoteAfterHook(task.ID, hook) },
	}
}

// awaitFreshPods replaces now the stale pods that would otherwise be replaced after the hooks had run in them.
// It keeps to this deployment and those that it follows, since any other may be under way.
func (d deployment) awaitFreshPods(ctx context.Context, task work.Task) error {
	if err := d.await(ctx, task); err != nil {
		return err
	}
	task.Refreshing.Lock()
	defer task.Refreshing.Unlock()

	isApplied := func(id graph.ID) bool { return id == task.ID || slices.Contains(d.before, id) }
	checker := d.values.checker(task, waitOptions(d.module))
	refs := task.Application.Objects(isApplied)
	checker.Subject.Refs = refs
	checker.Subject.Written = slices.DeleteFunc(checker.Subject.Written, func(written application.Written) bool {
		return !slices.ContainsFunc(refs, func(r objects.Ref) bool { return owner.KeyOf(r) == written.Key })
	})
	// The stale pods that remain are for the check of the whole application to report.
	if _, err := checker.Refresh(ctx); err != nil {
		return err
	}
	return catchUpHooks(ctx, task, isApplied)
}

// catchUpHooks runs the after hooks of the deployments that match in the containers that have started since.
func catchUpHooks(ctx context.Context, task work.Task, matches func(graph.ID) bool) error {
	for _, hook := range task.Application.AfterHooks(matches) {
		if err := hook.CatchUp(ctx, task.Objects()); err != nil {
			return err
		}
	}
	return nil
}
