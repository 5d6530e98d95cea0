package plan

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/assert"
	"github.com/verify/verify/internal/executor/docker"
	"github.com/verify/verify/internal/executor/gotest"
	"github.com/verify/verify/internal/executor/host"
	"github.com/verify/verify/internal/executor/httpcheck"
	"github.com/verify/verify/internal/executor/job"
	"github.com/verify/verify/internal/executor/refused"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// executors has one line for each kind of test. A test goes to the first that accepts it, and the last two take any test between them.
var executors = []executor.Executor{
	host.Executor{},
	httpcheck.Executor{},
	assert.Executor{},
	refused.Executor{},
	gotest.Executor{},
	docker.Executor{},
	job.Executor{},
}

func executorFor(spec executor.Test) executor.Executor {
	return executors[slices.IndexFunc(executors, func(e executor.Executor) bool { return e.Accepts(spec) })]
}

// runAttempt is how every test, container of an action and check of an image is run. held may be nil.
func runAttempt(ctx context.Context, task work.Task, spec executor.Test, held executor.HeldRunner, sink result.Sink) result.Verdict {
	verdict, err := executorFor(spec).Run(ctx, spec, executor.Attempt{
		Clients: task.Clients, Scope: task.Scope, Sink: sink, Mask: task.Mask, Shell: shellOf(spec, task), Held: held,
		Workloads: func(ctx context.Context) []corev1.ObjectReference { return deployedWorkloads(ctx, task) },
	})
	if err != nil {
		return verdictOf(ctx, task, diag.Step, err)
	}
	return verdict
}
