package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// owner creates objects for a task.
func (x *execution) owner(scope *runner.Scope) objects.Owner {
	o := objects.Owner{Client: x.objects.For(scope.Emit), Scope: scope, RunID: x.settings.RunID, Lifetime: objects.ForRun, Spare: x.spare}
	if x.deploying == ToStay {
		o.Lifetime = objects.UntilDeleted
	}
	if x.session != nil {
		o.Holds = x.session.ledger.holds
	}
	return o
}

func (x *execution) spare() (stay bool, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.midway {
		return false, nil
	}
	if x.deploying == ToStay && len(x.outcomes) == 1 && x.outcomes[result.Passed] {
		return true, nil
	}
	for outcome := range x.outcomes {
		if x.settings.Keep.Keeps(outcome) {
			return true, runner.ErrKept
		}
	}
	return false, nil
}

func (x *execution) createNamespace(ctx context.Context, scope *runner.Scope) error {
	return deploy.CreateNamespace(ctx, x.owner(scope), x.namespace)
}

// addDeployments returns the tasks after which the whole application is ready.
func (x *execution) addDeployments(gate []string, imagesReady needsOf) []string {
	if x.deploying == 0 && x.session == nil {
		return nil
	}
	role := map[Deploying]result.Role{ToStay: result.Goal}[x.deploying]
	// after names what a module that requires that one has to wait for.
	after := make([][]string, len(x.deployments))
	for i, d := range x.deployments {
		for _, required := range d.Requires {
			after[i] = append(after[i], after[required]...)
		}
		if !d.isEmpty() {
			task := runner.Task{Name: deployPrefix + x.moduleName(i), Role: role, Needs: slices.Concat(gate, after[i], imagesReady(d.images...))}
			after[i] = []string{x.stage(diag.Deploy, task, func(ctx context.Context, scope *runner.Scope) error { return x.deploy(ctx, task.Name, d, scope) })}
		}
	}
	deployed := slices.Concat(after...)
	if x.session != nil {
		deployed = []string{x.stage(diag.Deploy, runner.Task{Name: pruneTask, Needs: deployed}, x.prune)}
	}
	// Last, because a Service's pods may come from a module that requires the Service's own.
	return []string{x.stage(diag.Deploy, runner.Task{Name: "wait:services", Needs: deployed}, x.awaitServices)}
}

func (p *Plan) deployTasks() (names []string) {
	for i, d := range p.deployments {
		if !d.isEmpty() {
			names = append(names, deployPrefix+p.moduleName(i))
		}
	}
	return names
}

func namespaceResource(name string) result.Resource {
	return result.Resource{Kind: "Namespace", Name: name}
}

func (x *execution) deploy(ctx context.Context, task string, d deployment, scope *runner.Scope) error {
	images, _ := x.soFar()
	plain, err := x.render(ctx, d, images, scope.Emit)
	if err != nil {
		return err
	}
	releases, err := helm.Releases(d.Module, x.helmNamespaces(), x.vars(images, nil))
	if err != nil {
		return err
	}
	manifest.Stamp(plain, slices.Concat(x.configs(), plain), x.session != nil)
	if x.session != nil {
		if err := x.dropReleases(ctx, task, scope.Emit); err != nil {
			return err
		}
	}
	var refs []objects.Ref
	deployer := deploy.Deployer{Owner: x.owner(scope), Helm: helm.Helm{Cluster: x.cluster, Images: images, Stamp: x.session != nil}, Track: func(r objects.Ref) {
		refs = append(refs, r)
		x.track(r)
	}}
	// Releases first, since they often bring the kinds that plain objects are of.
	for _, part := range []struct {
		hooks config.Hooks
		do    func() error
	}{
		{cmp.Or(d.Deploy.Helm, &config.Helm{}).Hooks, func() error { return deployer.Install(ctx, releases, plain) }},
		{cmp.Or(d.Deploy.Kubectl, &config.Kubectl{}).Hooks, func() error { return deployer.ApplyAll(ctx, plain) }},
	} {
		if err := x.hooks(ctx, d.Module, part.hooks.Before, scope.Emit); err != nil {
			return err
		}
		if err := part.do(); err != nil {
			return err
		}
		if err := x.hooks(ctx, d.Module, part.hooks.After, scope.Emit); err != nil {
			return err
		}
	}
	var declared []result.Resource
	for _, r := range refs {
		declared = append(declared, x.objects.Describe(r), namespaceResource(r.Namespace))
	}
	for _, release := range releases {
		declared = append(declared, deployer.Helm.Describe(release), namespaceResource(release.Namespace))
	}
	waits := *cmp.Or(x.settings.StatusCheck, d.Deploy.StatusCheck, new(true))
	x.mu.Lock()
	x.declared[task] = declared
	x.deployed[task] = slices.DeleteFunc(slices.Clone(refs), func(r objects.Ref) bool { return !r.IsWorkload() && (!waits || !isService(r)) })
	x.mu.Unlock()
	if !waits {
		return nil
	}
	return x.awaitDeployed(ctx, d, refs, scope.Emit)
}

func (x *execution) awaitDeployed(ctx context.Context, d deployment, refs []objects.Ref, sink result.Sink) error {
	began := time.Now()
	err := ready.Wait(ctx, x.objects.For(sink), slices.DeleteFunc(refs, isService), ready.Options{
		Limit: time.Duration(d.Deploy.Deadline), Patient: d.Deploy.Deadline > 0, Tolerant: d.Deploy.TolerateFailures,
		OnSettled: func() {
			x.mu.Lock()
			defer x.mu.Unlock()
			x.settled = time.Now()
		},
	})
	if err == nil {
		sink.Progressf("ready after %.1fs", time.Since(began).Seconds())
	}
	return err
}

func isService(r objects.Ref) bool { return r.Is("", "Service") }

func (x *execution) awaitServices(ctx context.Context, scope *runner.Scope) error {
	x.mu.Lock()
	settled := x.settled
	x.mu.Unlock()
	return ready.Wait(ctx, x.objects.For(scope.Emit), x.deployedRefs(isService), ready.Options{Settled: settled})
}

// eventTargets are the deployed workloads, if the run records Events.
func (x *execution) eventTargets(ctx context.Context) (targets []corev1.ObjectReference) {
	if !x.settings.Events {
		return nil
	}
	for _, r := range x.deployedRefs(objects.Ref.IsWorkload) {
		found, _ := x.objects.Find(ctx, r) // failing that, the Events go on the Job
		for _, object := range found {
			targets = append(targets, objects.Reference(object))
		}
	}
	return targets
}

// addUndeployments removes the modules in reverse.
func (x *execution) addUndeployments() {
	var before []string
	for i, d := range slices.Backward(x.deployments) {
		if d.isEmpty() {
			continue
		}
		task := runner.Task{Name: "delete:" + x.moduleName(i), Role: result.Goal, Needs: before}
		before = []string{x.stage(diag.Deploy, task, func(ctx context.Context, scope *runner.Scope) error {
			plain, err := x.render(ctx, d, nil, scope.Emit)
			if err != nil {
				return err
			}
			releases, _ := helm.Releases(d.Module, x.helmNamespaces(), x.plannedVars()) // planning has checked them
			return deploy.Remover{Client: x.objects.For(scope.Emit), Helm: helm.Helm{Cluster: x.cluster}, Force: x.settings.Force}.Remove(ctx, releases, plain)
		})}
	}
}
