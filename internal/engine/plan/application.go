package plan

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/pkg/diag"
)

func (p *planner) hasManifests() bool {
	return slices.ContainsFunc(p.plan.modules, func(module *deploy.Module) bool { return !module.IsEmpty() })
}

func (p *planner) hasApplication() bool {
	return p.plan.Requires.Cluster && (p.hasManifests() || len(p.setup)+len(p.plan.Settings.WaitFor)+len(p.companions) > 0)
}

// addApplicationLogsNode is the last chance to see why a test failed: the application is about to go.
func (p *planner) addApplicationLogsNode() {
	if !p.hasApplication() {
		return
	}
	node := graph.Node{ID: graph.ID{Kind: graph.Application, Name: "logs"}, Lifetime: graph.Final}
	for _, earlier := range p.plan.Nodes {
		node.After = append(node.After, earlier.ID)
	}
	isTailed := p.plan.Settings.Tail
	p.add(stageNode(node, diag.Deploy, func(ctx context.Context, task work.Task) error {
		refs := task.Application.Objects(work.AnyNode)
		client := task.Objects()
		client.Patience = 0
		if task.HasFailedTest() && !isTailed && slices.ContainsFunc(refs, ready.HasPods) {
			ready.Show(ctx, client, refs, "a test did not pass; this is the application's recent output")
		}
		if task.Output.KeepsLogs {
			ready.Attach(ctx, client, refs)
		}
		return nil
	}))
}

// deployedWorkloads leaves out those that cannot be read.
func deployedWorkloads(ctx context.Context, task work.Task) []corev1.ObjectReference {
	var workloads []corev1.ObjectReference
	for _, r := range task.Application.Objects(work.IsDeployment) {
		if !r.IsWorkload() {
			continue
		}
		found, _ := task.Clients.Objects.Find(ctx, r)
		for _, object := range found {
			workloads = append(workloads, objects.Reference(object))
		}
	}
	return workloads
}
