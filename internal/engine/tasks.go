package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// The names of the tasks that a Session has to know.
const (
	deployPrefix, setupPrefix = "deploy:", "setup:"
	pruneTask, resetTask      = "prune:application", "reset:setup"
)

// work is what a task around the tests does.
type work func(context.Context, *runner.Scope) error

// stage adds a task and returns its name. Such names have a colon, to keep clear of tests'.
func (x *execution) stage(stage diag.Stage, task runner.Task, do work) string {
	if task.Role == "" {
		task.Role = result.Support
	}
	task.Run = func(ctx context.Context, scope *runner.Scope) result.Verdict {
		scope.Emit.Enter(cmp.Or(map[diag.Stage]result.Phase{diag.Build: result.Building, diag.Deploy: result.Deploying}[stage], result.Running))
		return fault.Verdict(ctx, stage, do(ctx, scope))
	}
	x.tasks = append(x.tasks, task)
	return task.Name
}

// addTasks lays the graph out. Each task needs only its own inputs.
func (x *execution) addTasks() {
	imagesReady := x.addBuilds()
	var gate []string
	if x.settings.Ephemeral {
		gate = []string{x.stage(diag.Deploy, runner.Task{Name: "namespace:" + x.namespace}, x.createNamespace)}
	}
	if x.deploying == Undeploying {
		x.addUndeployments()
		return
	}
	// Before the deployments, which mend whatever the undoing takes from them.
	if x.session != nil {
		gate = []string{x.stage(diag.Step, runner.Task{Name: resetTask, Needs: gate}, x.resetSetup)}
	}
	gate = append(gate, x.addDeployments(gate, imagesReady)...)
	if len(x.settings.WaitFor) > 0 {
		gate = []string{x.stage(diag.Deploy, runner.Task{Name: "wait:resources", Needs: gate}, x.waitFor)}
	}
	gate = x.addSetup(gate, imagesReady)
	if len(x.companions) > 0 {
		gate = []string{x.stage(diag.Deploy, runner.Task{Name: "create:companions", Needs: gate}, x.createCompanions)}
	}
	for _, u := range x.units {
		x.tasks = append(x.tasks, runner.Task{
			Name: u.name, Role: result.Test, Origin: u.origin, Needs: slices.Concat(u.needs, gate, imagesReady(u.images()...)),
			Shards: u.shards, Repeats: x.settings.Suite.Repeat, Retries: u.retries, Run: x.testWork(u),
		})
	}
	x.addEnding()
}

func (x *execution) addSetup(gate []string, imagesReady needsOf) []string {
	for i, step := range slices.Concat(x.portForwards(), x.setup) {
		name, take := fmt.Sprintf("%s%d:%s", setupPrefix, i+1, step.Kind()), x.stepWork(step)
		if x.session != nil {
			take = x.retake(name, step, take)
		}
		gate = []string{x.stage(diag.Step, runner.Task{Name: name, Needs: append(gate, imagesReady(x.stepImages()...)...)}, take)}
	}
	return gate
}

// testWork composes each attempt afresh.
func (x *execution) testWork(planned unit) func(context.Context, *runner.Scope) result.Verdict {
	return func(ctx context.Context, scope *runner.Scope) result.Verdict {
		c := x.composer()
		c.shard = ptr.Deref(scope.Try.Shard, 0)
		u, err := planned, error(nil)
		if planned.hasOutputs && x.OutputsDir != nil {
			c.outputsDir, err = x.OutputsDir(planned.name, scope.Try)
		}
		if err == nil {
			u, err = planned.recompose(c)
		}
		if err != nil {
			return fault.Verdict(ctx, diag.Step, err)
		}
		return x.runUnit(ctx, u, scope, scope.Emit)
	}
}

// addEnding adds what follows the tests, however they went.
func (x *execution) addEnding() {
	if len(x.units) == 0 {
		return
	}
	var before []string
	for _, task := range x.tasks {
		before = append(before, task.Name)
	}
	if x.onCluster != nil && (x.deploying != 0 || len(x.setup)+len(x.settings.WaitFor)+len(x.companions) > 0) {
		before = []string{x.stage(diag.Deploy, runner.Task{Name: "application:logs", Needs: before, Finally: true}, x.showApplication)}
	}
	if x.session == nil {
		x.addTeardown(before)
	}
}

func (x *execution) addTeardown(before []string) {
	for i, step := range x.teardown {
		task := runner.Task{Name: fmt.Sprintf("teardown:%d:%s", i+1, step.Kind()), Needs: before, Finally: true}
		before = []string{x.stage(diag.Step, task, x.stepWork(step))}
	}
}

func (x *execution) waitFor(ctx context.Context, scope *runner.Scope) error {
	client := x.objects.For(scope.Emit)
	refs := make([]objects.Ref, len(x.settings.WaitFor))
	for i, resource := range x.settings.WaitFor {
		var err error
		if refs[i], err = client.Resolve(ctx, resource, "", ""); err != nil {
			return err
		}
		x.track(refs[i])
	}
	return ready.Wait(ctx, client, refs, ready.Options{})
}

// showApplication is the last chance to see why a test failed: the application is about to go.
func (x *execution) showApplication(ctx context.Context, scope *runner.Scope) error {
	x.mu.Lock()
	failed, refs := x.testsFailed, slices.Clone(x.application)
	x.mu.Unlock()
	client := x.objects.For(scope.Emit)
	client.Patience = 0
	if failed && x.tail == nil && slices.ContainsFunc(refs, ready.HasPods) {
		scope.Emit.Progressf("a test did not pass; this is the application's recent output")
		ready.Show(ctx, client, refs)
	}
	if x.KeepsLogs {
		ready.Attach(ctx, client, refs)
	}
	return nil
}
