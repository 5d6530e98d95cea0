package deploy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/safe"
)

// timeoutMargin lets the watch, which can name a cause, reach a deadline before Helm does.
const timeoutMargin = 15 * time.Second

func refsOf(ctx context.Context, c objects.Client, h helm.Helm, release helm.Release, part helm.Part) (refs []objects.Ref, err error) {
	all, err := h.Objects(ctx, release, part)
	for _, object := range all {
		r, err := c.RefOf(ctx, object)
		if err != nil {
			return refs, err
		}
		refs = append(refs, r)
	}
	return refs, err
}

// helmRun is one install or upgrade.
type helmRun struct {
	release helm.Release
	// since is when it began, by the server's clock.
	since time.Time
	// timeout is the config's own --timeout for it, or zero.
	timeout time.Duration
	command func(context.Context, helm.Helm) error
}

// watched runs helm, and stops it if the pods that it is waiting for, such as a hook's, are stuck or past the deadline.
func (d Deployer) watched(ctx context.Context, run helmRun) error {
	endings := &chartEndings{Editor: d.Helm.Editor, client: d.Client, since: run.since}
	defer endings.forgetHooks()
	h := d.Helm
	h.Editor = endings
	if run.timeout == 0 && d.Wait.Limit > 0 {
		h.Timeout = d.Wait.Limit + timeoutMargin
	}

	watchCtx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(safe.Func(watchCtx, func() {
		err := d.watch(watchCtx, run, endings)
		if stuck, is := errors.AsType[*fault.Error](err); is && stuck.Err == nil {
			stop(stuck)
		}
	}))
	err := run.command(watchCtx, h)
	stop(nil)
	watching.Wait()
	if failure, is := errors.AsType[*fault.Error](err); is && ctx.Err() == nil {
		if output := endings.failedHookOutput(ctx); len(output) > 0 {
			failure.LastLines = output
		}
	}
	return err
}

func (d Deployer) watch(ctx context.Context, run helmRun, endings *chartEndings) error {
	var refs []objects.Ref
	for len(refs) == 0 && kube.Sleep(ctx, 2*time.Second) {
		// Helm records the release before it runs any hook. Until then there is nothing to read.
		hooks, _ := refsOf(ctx, d.Client, d.Helm, run.release, helm.Hooks)
		own, _ := refsOf(ctx, d.Client, d.Helm, run.release, helm.Manifest)
		endings.followHooks(ctx, hooks)
		refs = slices.DeleteFunc(append(hooks, own...), func(r objects.Ref) bool { return !r.IsWorkload() })
	}
	limit := cmp.Or(run.timeout, d.Wait.Limit)
	return ready.Wait(ctx, d.Client, refs, ready.Options{
		Since: run.since, AsDeployed: true, Limit: limit, Patient: limit > 0, Tolerant: d.Wait.Tolerant,
	})
}
