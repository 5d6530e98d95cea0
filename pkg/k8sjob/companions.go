package k8sjob

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/owner/creation"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/result"
)

// companion is a ConfigMap or Secret of one Job. It is created first, since a pod that misses
// it backs off, and is then given to the Job, so that it goes with it if the run is killed.
type companion struct {
	result.Resource
	create func(context.Context) (types.UID, error)
	patch  func(context.Context, []byte) error
	remove func(context.Context, string, metav1.DeleteOptions) error

	creation                 creation.Creation
	announced, exists, owned bool
}

type store[T metav1.Object] interface {
	Create(context.Context, T, metav1.CreateOptions) (T, error)
	Patch(context.Context, string, types.PatchType, []byte, metav1.PatchOptions, ...string) (T, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
}

func newCompanion[T metav1.Object](run *jobRun, kind string, objects store[T], object T) *companion {
	namespace, name := run.submitted.Namespace, object.GetName()
	own := marks.Marks{Lifetime: marks.ForRun, Holder: run.owner}
	object.SetAnnotations(own.Annotations(marks.Place(kind, namespace, name)))
	return &companion{
		Resource: result.Resource{
			Kind: kind, Namespace: namespace, Name: name,
			Remove: fmt.Sprintf("%s delete %s %s", run.kubectl(namespace), kind, shell.Operand(name)),
		},
		create: func(ctx context.Context) (types.UID, error) {
			created, err := objects.Create(ctx, object, metav1.CreateOptions{FieldManager: ManagedBy})
			if err != nil {
				return "", err
			}
			return created.GetUID(), nil
		},
		patch: func(ctx context.Context, patch []byte) error {
			_, err := objects.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: ManagedBy})
			return err
		},
		remove: objects.Delete,
	}
}

func (run *jobRun) planCompanions() {
	core, namespace := run.client.CoreV1(), run.submitted.Namespace
	for _, files := range run.plan.configMaps {
		run.companions = append(run.companions, newCompanion(run, "ConfigMap", core.ConfigMaps(namespace), new(*files)))
	}
	if run.plan.secret != nil {
		run.companions = append(run.companions, newCompanion(run, "Secret", core.Secrets(namespace), new(*run.plan.secret)))
	}
}

// createCompanions may be called again after an error.
func (run *jobRun) createCompanions(ctx context.Context) error {
	var group errgroup.Group
	for _, c := range run.companions {
		if c.exists {
			continue
		}
		if !c.announced {
			c.announced = true
			run.sink(result.Event{Kind: result.Creating, Resource: new(c.Resource)})
		}
		group.Go(func() error {
			return safe.Call(func() error { return run.createCompanion(ctx, c) })
		})
	}
	return group.Wait()
}

func (run *jobRun) createCompanion(ctx context.Context, c *companion) error {
	err := c.creation.Do(ctx, run.retry("create "+c.Kind+" "+c.Name), creation.Requests{
		Send: func(ctx context.Context) error {
			uid, err := c.create(ctx)
			c.UID = string(uid)
			return err
		},
		// The name is random, so one that is taken after a lost reply was taken by us.
		HasLanded: func(_ context.Context, refusal error) (bool, error) { return apierrors.IsAlreadyExists(refusal), nil },
	})
	c.exists = err == nil
	return err
}

// giveCompanionsTo works in the background. The function that it returns waits for that.
func (run *jobRun) giveCompanionsTo(ctx context.Context, job *batchv1.Job) (wait func()) {
	patch := fmt.Sprintf(`{"metadata":{"ownerReferences":[{"apiVersion":"batch/v1","kind":"Job","name":%q,"uid":%q}]}}`, job.Name, job.UID)
	var patching sync.WaitGroup
	for _, c := range run.companions {
		patching.Go(safe.Func(ctx, func() {
			err := kube.Retry{Patience: run.options.Patience}.Do(ctx, func(ctx context.Context) error { return c.patch(ctx, []byte(patch)) })
			c.owned = err == nil
			if err != nil && ctx.Err() == nil {
				run.sink.Warnf("%s will not go with the Job if this run is killed: %v", c.Resource, err)
			}
		}))
	}
	return patching.Wait
}

// removeCompanions does not leave it to the garbage collector, whose work could not be confirmed without more rights.
func (run *jobRun) removeCompanions(ctx context.Context) (leftovers []result.Leftover) {
	for _, c := range run.companions {
		var options metav1.DeleteOptions
		if c.UID != "" {
			options = kube.DeleteOptions(types.UID(c.UID))
		}
		var err error
		if c.creation.MayExist {
			err = run.retry("delete "+c.Kind+" "+c.Name).Do(ctx, func(ctx context.Context) error { return kube.UnlessGone(c.remove(ctx, c.Name, options)) })
		}
		if err != nil {
			leftovers = append(leftovers, result.Leftover{Resource: c.Resource, Cause: explainLeftover(err)})
		} else if c.announced {
			run.sink(result.Event{Kind: result.Released, Resource: &c.Resource})
		}
	}
	return leftovers
}

// keptCompanions lists those that would outlive a kept Job.
func (run *jobRun) keptCompanions() (kept []result.Resource) {
	for _, c := range run.companions {
		if c.exists && !c.owned {
			kept = append(kept, c.Resource)
		}
	}
	return kept
}
