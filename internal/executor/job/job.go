// Package job runs a test as a Kubernetes Job.
package job

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Executor runs the containers whose place is the cluster.
type Executor struct{}

// Place implements executor.Executor.
func (Executor) Place(executor.Test) executor.Place { return executor.OnCluster }

// Accepts implements executor.Executor.
func (Executor) Accepts(test executor.Test) bool { return test.ContainerPlace() == executor.OnCluster }

// Check implements executor.Executor.
func (e Executor) Check(test executor.Test) (executor.Requirements, error) {
	plan, err := e.Compose(test)
	if err != nil {
		return executor.Requirements{}, err
	}
	requires := executor.Requirements{Inputs: test.ManifestInputs(), Cluster: true, Jobs: []*k8sjob.Plan{plan}, Warnings: plan.Warnings}
	requires.TakesArgs = true
	pod := plan.Job.Spec.Template.Spec
	for _, container := range slices.Concat(pod.Containers, pod.InitContainers) {
		if len(test.Outputs) > 0 && container.Name == k8sjob.OutputsContainer {
			continue
		}
		requires.Images = append(requires.Images, container.Image)
		requires.LogSources = append(requires.LogSources, container.Name)
	}
	return requires, nil
}

// Compose implements executor.JobComposer.
func (Executor) Compose(test executor.Test) (*k8sjob.Plan, error) {
	if !test.IsWrittenForCluster() {
		var err error
		if test, err = movedFromDocker(test); err != nil {
			return nil, err
		}
	}
	plan, err := ComposeAsWritten(test)
	return plan, cmp.Or(err, test.Settings.NamespaceErr)
}

// Run implements executor.Executor.
func (e Executor) Run(ctx context.Context, test executor.Test, attempt executor.Attempt) (result.Verdict, error) {
	plan, err := e.Compose(test)
	if err != nil {
		return result.Verdict{}, err
	}
	if attempt.Shell != nil {
		return e.runWithShell(ctx, test, plan, attempt)
	}
	if attempt.Held != nil {
		if verdict, err := attempt.Held(ctx, test, e.Compose, attempt.Sink); !errors.Is(err, executor.ErrNotHeld) {
			return verdict, err
		}
	}
	return runPlan(ctx, test, plan, attempt), nil
}

func runPlan(ctx context.Context, test executor.Test, plan *k8sjob.Plan, attempt executor.Attempt) result.Verdict {
	attempt.Jobs.Prepare(plan)
	blocker := attempt.Mesh.Admit(ctx, plan, attempt.Sink)
	switch {
	case ctx.Err() != nil:
		return result.Verdict{Outcome: result.Cancelled}
	case blocker != nil:
		return result.Verdict{Outcome: result.Error, Diagnosis: blocker}
	case !test.Settings.Events:
		return attempt.Jobs.Run(ctx, plan, attempt.Sink)
	}
	events := &clusterEvents{attempt: attempt, test: test.Name, targets: attempt.Workloads(ctx)}
	verdict := attempt.Jobs.Run(ctx, plan, events.announceStart(ctx))
	events.announceEnd(ctx, verdict)
	return verdict
}
