package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/mesh"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// cluster runs the units that are Jobs.
type cluster struct {
	client kubernetes.Interface
	jobs   *k8sjob.Runner
	gate   *mesh.Gate
	events bool
	masker mask.Masker
}

func openCluster(connection *kube.Connection, settings Settings, masker mask.Masker) (*cluster, error) {
	jobs, err := k8sjob.NewRunner(connection.Config, k8sjob.Options{Patience: settings.Patience, KubectlFlags: connection.Flags})
	if err != nil {
		return nil, err
	}
	gate := &mesh.Gate{Client: connection.Client, Patience: settings.Patience}
	return &cluster{client: connection.Client, jobs: jobs, gate: gate, events: settings.Events, masker: masker}, nil
}

// run records Events, if at all, on the targets or else on the Job.
func (c *cluster) run(ctx context.Context, u unit, targets []corev1.ObjectReference, sink result.Sink) result.Verdict {
	c.jobs.Prepare(u.job)
	if blocker := c.gate.Admit(ctx, u.job, sink); ctx.Err() != nil {
		return result.Verdict{Outcome: result.Cancelled}
	} else if blocker != nil {
		return result.Verdict{Outcome: result.Error, Diagnosis: blocker}
	}
	if !c.events {
		return c.jobs.Run(ctx, u.job, sink)
	}
	r := &recorder{client: c.client, test: u.name, sink: sink, on: targets}
	verdict := c.jobs.Run(ctx, u.job, r.watch(ctx))
	r.finish(ctx, c.masker.Verdict(verdict))
	return verdict
}
