package k8sjob

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/owner/creation"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// checkPeriod is how often a wait is looked at again when there is no news.
const checkPeriod = 500 * time.Millisecond

// retry says what the call is for if it stalls.
func (run *jobRun) retry(action string) kube.Retry {
	return kube.Telling(run.options.Patience, action, run.sink)
}

// create returns nil once the Job exists, and otherwise the verdict.
func (run *jobRun) create(ctx context.Context) *result.Verdict {
	if err := run.fitUser(ctx); err != nil && ctx.Err() == nil {
		return &result.Verdict{Outcome: result.Error, Diagnosis: diag.Refused("read the namespace", err, diag.Siblings{})}
	}
	var backoff kube.Backoff
	for ctx.Err() == nil {
		var blocker *result.Diagnosis
		news, pause, exhausted := (<-chan struct{})(run.tracker.changed), checkPeriod, false
		// A Job that could not be followed is not worth creating.
		if listed, err := run.observer.sight(); err != nil {
			blocker = diag.Refused("follow the run's Jobs and pods", err, diag.Siblings{})
		} else if listed {
			released := run.observer.nextRelease()
			action := "store the Job's files and secrets"
			if err = run.createCompanions(ctx); err == nil {
				action, err = "create the Job", run.submit(ctx)
			}
			if err == nil {
				run.wait.Check(time.Now(), nil, false)
				return nil
			}
			blocker = diag.Refused(action, err, run.observer.siblings(run.tracker, ""))
			news, pause, exhausted = released, backoff.Next(), kube.Transient(err)
			if diag.QueuedForQuota(blocker) {
				pause = resyncPeriod
				run.sink.Enter(result.Queued)
			}
		}
		if ctx.Err() == nil && (exhausted || run.wait.Check(time.Now(), blocker, false)) {
			return &result.Verdict{Outcome: result.Error, Diagnosis: blocker}
		}
		if blocker != nil {
			run.endTurn()
		}
		select {
		case <-news:
			backoff = kube.Backoff{}
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return &result.Verdict{Outcome: result.Cancelled}
}

// submit creates the Job once, however many requests that takes.
func (run *jobRun) submit(ctx context.Context) error {
	if !run.announced {
		run.announced = true
		run.sink(result.Event{Kind: result.Creating, Resource: new(run.resource(run.submitted))})
	}
	return run.creation.Do(ctx, run.retry("create the Job"), creation.Requests{
		Send:      run.sendCreate,
		HasLanded: func(ctx context.Context, _ error) (bool, error) { return run.lookUp(ctx) },
	})
}

func (run *jobRun) sendCreate(ctx context.Context) error {
	// The watch may have shown the Job whose reply was lost.
	if run.creation.MayExist && run.tracker.view().job != nil {
		return nil
	}
	job, err := run.client.BatchV1().Jobs(run.submitted.Namespace).Create(ctx, run.submitted, metav1.CreateOptions{FieldManager: ManagedBy})
	if err == nil {
		run.tracker.seeJob(job, false)
		run.warnings = kube.ReplyOf(ctx).Warnings
	}
	return err
}

// lookUp asks for the Job by name, and tracks it if it is this run's.
func (run *jobRun) lookUp(ctx context.Context) (found bool, err error) {
	asked := time.Now()
	job, err := kube.Fetch(ctx, run.retry("look for the Job"), func(ctx context.Context) (*batchv1.Job, error) {
		return run.client.BatchV1().Jobs(run.submitted.Namespace).Get(ctx, run.submitted.Name, metav1.GetOptions{})
	})
	if err != nil && !apierrors.IsNotFound(err) {
		return false, err
	}
	if err != nil || job.Labels[RunIDLabel] != run.submitted.Labels[RunIDLabel] {
		job = nil
	}
	run.tracker.seeJobList(job, asked)
	return job != nil, nil
}
