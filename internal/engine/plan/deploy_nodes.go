package plan

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// addNamespaceNode adds none unless the namespace is the run's own.
func (p *planner) addNamespaceNode() []graph.ID {
	name, labels := p.plan.Target.Namespace, p.plan.Target.NamespaceLabels
	if !p.plan.Target.IsEphemeral {
		return nil
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Namespace, Name: name}}
	return []graph.ID{p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		return deploy.CreateNamespace(ctx, task.Owner(), name, labels)
	}))}
}

// addDeployNodes returns the nodes after which the whole application is ready.
func (p *planner) addDeployNodes(gate []graph.ID) []graph.ID {
	if wanted := p.plan.Request.Application; wanted != DeployForRun && wanted != DeployToStay {
		return gate
	}
	var all, awaited []graph.ID
	// deployedAfter has, for each module, the nodes that a module which requires it has to wait for.
	deployedAfter := make([][]graph.ID, len(p.plan.modules))
	// allBefore adds the nodes that those have waited for in turn.
	allBefore := make([][]graph.ID, len(p.plan.modules))
	for i, module := range p.plan.modules {
		for _, required := range module.Config.Requires {
			deployedAfter[i] = append(deployedAfter[i], deployedAfter[required]...)
			allBefore[i] = slices.Concat(allBefore[i], allBefore[required], deployedAfter[required])
		}
		if module.IsEmpty() {
			continue
		}
		d := p.newDeployment(module, allBefore[i])
		id := p.add(p.deployNode(d, moduleName(p.plan.Config, i), slices.Concat(gate, deployedAfter[i])))
		deployedAfter[i] = []graph.ID{id}
		all = append(all, id)
		if d.waits {
			awaited = append(awaited, id)
		}
	}
	gate = append(gate, p.add(pruneNode(all, p.plan.Target.Namespace)))
	if len(all) == 0 {
		return gate
	}
	// Last, because a Service's pods may come from a module that requires the Service's own.
	return []graph.ID{p.add(servicesNode(gate, awaited, waitOptions(p.plan.modules...), p.leavesRoutesToTests()))}
}

// pruneNode removes what an earlier round deployed and no module declares any more.
func pruneNode(deployments []graph.ID, namespace string) Node {
	node := graph.Node{ID: graph.ID{Kind: graph.Prune, Name: "application"}, Needs: deployments, Undoes: true}
	return stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		declared := task.Application.Declared()
		declared[owner.NamespaceKey(namespace)] = true
		isDropped := func(creator graph.ID, key owner.Key) bool { return work.IsDeployment(creator) && !declared[key] }
		// A workload that is still declared is about to be tested, and so must have no more than the files give it.
		if err := task.Ledger.HandOverNow(ctx, task.Sink(), declared, isDropped); err != nil {
			return err
		}
		return task.Ledger.RemoveNow(ctx, task.Sink(), isDropped)
	})
}

// servicesNode waits for the Services of those deployments.
func servicesNode(needs, deployments []graph.ID, options ready.Options, leavesRoutes bool) Node {
	node := graph.Node{ID: graph.ID{Kind: graph.Wait, Name: "services"}, Needs: needs}
	return stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		refs := task.Application.Objects(func(id graph.ID) bool { return slices.Contains(deployments, id) })
		services := slices.DeleteFunc(refs, func(r objects.Ref) bool { return !isService(r) })
		options := options
		options.Settled = task.Application.Settled()
		options.Direct = leavesRoutes && areNew(task, services)
		if err := ready.Wait(ctx, task.Objects(), services, options); err != nil || !options.Direct {
			return err
		}
		return expectRoutes(ctx, task, services)
	})
}

// addUndeployNodes removes the modules in reverse.
func (p *planner) addUndeployNodes() {
	values, force := p.plan.values, p.plan.Settings.Force
	var before []graph.ID
	for i, module := range slices.Backward(p.plan.modules) {
		if module.IsEmpty() {
			continue
		}
		origin := p.originOf(module)
		id := graph.ID{Kind: graph.Delete, Name: moduleName(p.plan.Config, i)}
		var effects result.Effects
		node := stageNode(graph.Node{ID: id, Needs: before}, diag.Deploy, func(ctx context.Context, task work.Task) error {
			rendered, err := module.Render(ctx, values.withoutBuilds(task.Sink()))
			if err != nil {
				return err
			}
			remover := deploy.Remover{Owner: task.Owner(), Helm: helm.Helm{Cluster: task.Objects().Connection}, Force: force, Origin: origin}
			remover.OnEffect = effects.Add
			return remover.Remove(ctx, rendered.Releases, rendered.Objects)
		})
		before = []graph.ID{p.add(asGoal(node, func(work.Task) result.Effects { return effects }))}
	}
}
