package deploy

import (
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

// watched runs helm, and stops it if the pods that it is waiting for, such as a hook's, are stuck.
func (d Deployer) watched(ctx context.Context, release helm.Release, since time.Time, helmCommand func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(safe.Func(ctx, func() {
		var refs []objects.Ref
		for len(refs) == 0 && kube.Sleep(ctx, 2*time.Second) {
			// Helm records the release before it runs any hook. Until then there is nothing to read.
			hooks, _ := refsOf(ctx, d.Client, d.Helm, release, helm.Hooks)
			own, _ := refsOf(ctx, d.Client, d.Helm, release, helm.Manifest)
			refs = slices.DeleteFunc(append(hooks, own...), func(r objects.Ref) bool { return !r.IsWorkload() })
		}
		err := ready.Wait(ctx, d.Client, refs, ready.Options{Since: since})
		if stuck, is := errors.AsType[*fault.Error](err); is && stuck.Err == nil {
			stop(stuck)
		}
	}))
	err := helmCommand(ctx)
	stop(nil)
	watching.Wait()
	return err
}
