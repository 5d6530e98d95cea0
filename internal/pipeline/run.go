package pipeline

import (
	"context"

	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Run carries the plan out, and returns once everything is cleaned up.
func (p *Plan) Run(ctx context.Context, sink result.Sink) (result.Run, error) {
	connection, err := p.Cluster()
	if err != nil {
		return result.Run{}, err
	}
	c, err := openCluster(connection, p.settings)
	if err != nil {
		return result.Run{}, err
	}
	defer c.jobs.Close()
	sink.Progressf("context %s, namespace %s, run %s", p.cluster.Context, p.namespace, p.settings.RunID)
	for _, warning := range p.Warnings {
		sink.Warnf("%s", warning)
	}
	labels := newLabeller(p.units)
	tasks := make([]runner.Task, len(p.units))
	for i, u := range p.units {
		tasks[i] = runner.Task{Name: u.name, Role: result.Test, Needs: u.needs, Run: func(ctx context.Context, scope *runner.Scope) result.Verdict {
			return c.run(ctx, u, labels.wrap(u, scope.Emit))
		}}
	}
	return runner.Run(ctx, tasks, runner.Options{Sink: sink})
}
