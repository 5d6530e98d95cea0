package pipeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/verify/verify/internal/exit"
	"github.com/verify/verify/internal/kube"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Run carries the plan out, and returns once everything is cleaned up.
func (p *Plan) Run(ctx context.Context, sink result.Sink) (result.Run, error) {
	if errors.Is(p.noCluster, kube.ErrNoCluster) {
		return result.Run{}, exit.With(exit.Trouble, p.noCluster)
	} else if p.noCluster != nil {
		return result.Run{}, p.noCluster
	}
	jobs, err := k8sjob.NewRunner(p.cluster.Config, k8sjob.Options{Patience: p.settings.Patience, KubectlFlags: p.cluster.Flags})
	if err != nil {
		return result.Run{}, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	defer jobs.Close()
	sink.Progressf("context %s, namespace %s, run %s", p.cluster.Context, p.namespace, p.settings.RunID)
	for _, warning := range p.Warnings {
		sink.Warnf("%s", warning)
	}
	labels := newLabeller(p.units)
	tasks := make([]runner.Task, len(p.units))
	for i, u := range p.units {
		tasks[i] = runner.Task{Name: u.name, Role: result.Test, Needs: u.needs, Run: func(ctx context.Context, scope *runner.Scope) result.Verdict {
			return jobs.Run(ctx, u.job, labels.wrap(u, scope.Emit))
		}}
	}
	return runner.Run(ctx, tasks, runner.Options{Sink: sink})
}
