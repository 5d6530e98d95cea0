package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// prune removes what the loop deployed and no module declares any more.
func (x *execution) prune(ctx context.Context, scope *runner.Scope) error {
	declared := map[string]bool{namespaceResource(x.namespace).String(): true}
	current := x.deployTasks()
	x.mu.Lock()
	for task, resources := range x.declared {
		if !slices.Contains(current, task) {
			delete(x.declared, task)
			delete(x.deployed, task)
			continue
		}
		for _, resource := range resources {
			declared[resource.String()] = true
		}
	}
	x.mu.Unlock()
	return x.session.ledger.undo(ctx, scope.Emit, func(removal runner.Removal) bool {
		return strings.HasPrefix(removal.Task, deployPrefix) && !declared[removal.Resource.String()]
	})
}

// dropReleases cannot wait for prune: a release that has been renamed may need the old one's objects gone.
func (x *execution) dropReleases(ctx context.Context, task string, sink result.Sink) error {
	var named []string
	for _, d := range x.deployments {
		releases, _ := helm.Releases(d.Module, x.helmNamespaces(), x.plannedVars()) // planning has checked them
		for _, release := range releases {
			named = append(named, helm.Helm{}.Describe(release).String())
		}
	}
	return x.session.ledger.undo(ctx, sink, func(removal runner.Removal) bool {
		return removal.Task == task && removal.Resource.Kind == helm.ReleaseKind && !slices.Contains(named, removal.Resource.String())
	})
}

// resetSetup makes room for steps that have changed. A teardown step that fails must not block every later round.
func (x *execution) resetSetup(ctx context.Context, scope *runner.Scope) error {
	scope.Emit.Progressf("the setup has changed, and is undone first")
	earlier := x.session.forTeardown(x.session.toUndo, x.Sink)
	defer earlier.close()
	if _, err := earlier.open(ctx); err != nil {
		return err
	}
	for _, step := range earlier.teardown {
		if err := earlier.stepWork(step)(ctx, scope); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			scope.Emit.Warnf("a teardown step failed: %v", err)
		}
	}
	if err := x.session.ledger.undo(ctx, scope.Emit, func(removal runner.Removal) bool { return strings.HasPrefix(removal.Task, setupPrefix) }); err != nil {
		return err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	clear(x.yielded)
	x.session.toUndo = nil
	return nil
}

// isRetaken reports whether the step of that task is taken again after each deployment, as doing so is harmless.
func isRetaken(task string) bool {
	return slices.Contains([]string{"apply", "get", "wait"}, task[strings.LastIndexByte(task, ':')+1:])
}

// retake first removes what an earlier, unfinished try of the step created, which would be in its way.
func (x *execution) retake(name string, step config.Step, take work) work {
	return func(ctx context.Context, scope *runner.Scope) error {
		if err := x.session.ledger.undo(ctx, scope.Emit, func(removal runner.Removal) bool { return removal.Task == name && !isRetaken(name) }); err != nil {
			return err
		}
		_, before := x.soFar()
		if err := take(ctx, scope); err != nil {
			return err
		}
		_, after := x.soFar()
		variable := step.Yields()
		if old, known := before[variable]; !known || old == after[variable] || !x.isBuiltIn(variable) {
			return nil
		}
		x.session.mu.Lock()
		defer x.session.mu.Unlock()
		x.session.setupKey = outdated
		return fmt.Errorf("%s has a new value, so the next round takes the setup again", variable)
	}
}

// isBuiltIn reports whether a step that stands may have used the variable.
func (p *Plan) isBuiltIn(variable string) bool {
	return slices.ContainsFunc(p.setup, func(step config.Step) bool {
		written, _ := json.Marshal(step) // it was read from JSON
		return !isRetaken(step.Kind()) && (bytes.Contains(written, []byte("."+variable)) || step.Action != "" || step.Create != nil && step.Create.File != "")
	})
}
