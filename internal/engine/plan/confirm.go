package plan

import (
	"context"

	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// confirmation lets the verdict of one attempt stand only if the test ran against this run's version of the application.
type confirmation struct {
	task work.Task
	// doubt is nil until the look has begun, which is then about that outcome.
	doubt   chan error
	outcome result.Outcome
}

// begin is for a test whose process has exited. The application is looked at while the test's own pod is.
func (c *confirmation) begin(ctx context.Context, outcome result.Outcome) {
	doubt := make(chan error, 1)
	c.doubt, c.outcome = doubt, outcome
	go func() { doubt <- safe.Call(func() error { return findDoubt(ctx, c.task, outcome == result.Passed) }) }()
}

// apply keeps the test's output, and may replace its outcome.
func (c *confirmation) apply(ctx context.Context, verdict result.Verdict) result.Verdict {
	if c.doubt != nil && c.outcome != verdict.Outcome {
		<-c.doubt // the look tells the task of its troubles, and so must not outlast it
		c.doubt = nil
	}
	if verdict.Outcome != result.Passed && verdict.Outcome != result.Failed {
		return verdict
	}
	if c.doubt == nil {
		c.begin(ctx, verdict.Outcome)
	}
	if why := <-c.doubt; why != nil {
		instead := verdictOf(ctx, c.task, diag.Deploy, why)
		verdict.Outcome, verdict.Diagnosis, verdict.Flaky = instead.Outcome, instead.Diagnosis, false
	}
	return verdict
}

// findDoubt says why the outcome of a test that has just ended may not be about this run's version.
func findDoubt(ctx context.Context, task work.Task, hasPassed bool) error {
	if err := task.Live.ConfirmBases(ctx); err != nil {
		return err
	}
	watch := task.Watch.Load()
	if watch == nil {
		return nil
	}
	ofFiles := make(chan error, 1)
	go func() { ofFiles <- safe.Call(func() error { return confirmFiles(ctx, task, hasPassed) }) }()
	isVoid, err := watch.Confirm(ctx, task.Objects())
	if filesErr := <-ofFiles; !isVoid && filesErr != nil {
		isVoid, err = runsAgain(filesErr), filesErr
	}
	// A failure needs no proof.
	if !isVoid && !hasPassed {
		return nil
	}
	return err
}

func confirmFiles(ctx context.Context, task work.Task, hasPassed bool) error {
	proof := task.Proof.Load()
	if proof == nil {
		return nil
	}
	return task.Live.Confirm(ctx, task.Objects(), proof, hasPassed)
}
