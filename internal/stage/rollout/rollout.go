// Package rollout waits until someone else's rollout has brought an image or a revision all the way to the pods.
package rollout

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
)

// diagnosePeriod is how often pods and Events are read while the wanted version is not ready.
const diagnosePeriod = 500 * time.Millisecond

// Gate is a version that an object has to have rolled out. It has an Image, a Revision, or both.
type Gate struct {
	Target objects.Ref
	// Image has a tag or a digest.
	Image, Revision string
}

// Reached is what a rollout consists of.
type Reached struct {
	Gate
	// Refs are the workloads and Services that it has brought.
	Refs []objects.Ref
}

// Await returns once no pod of an earlier version is left. limit, unless 0, replaces the patience with what may heal.
// How the earlier version fares is of no concern: the wanted one may be its cure.
func (g Gate) Await(ctx context.Context, c objects.Client, limit time.Duration) (Reached, error) {
	if err := g.check(); err != nil {
		return Reached{}, err
	}
	waiter := ready.NewWaiter(cmp.Or(limit, c.Patience), c.Sink)
	var slowStops ready.SlowStops
	limit = cmp.Or(limit, ready.DefaultLimit)
	began := time.Now()
	for diagnosed, hasWaited := began, false; ; hasWaited = true {
		seen, err := g.look(ctx, c)
		if err != nil {
			return Reached{}, err
		}
		if seen.waiting == nil {
			return g.finish(ctx, c, seen, hasWaited)
		}
		isOverdue := time.Since(began) > limit
		if isOverdue || time.Since(diagnosed) >= diagnosePeriod {
			diagnosed = time.Now()
			seen.waiting.tellOfPods(ctx, c, &slowStops)
			why := seen.waiting.explain(ctx, c)
			if isOverdue {
				why.Diagnosis = diag.WaitTimedOut(limit, why.Diagnosis)
			}
			if isOverdue || waiter.Check(time.Now(), why.Diagnosis) {
				return Reached{}, &fault.Error{Diagnosis: why.Diagnosis, LastLines: why.LastLines(ctx)}
			}
		}
		if !kube.Sleep(ctx, objects.PollPause(began)) {
			return Reached{}, ctx.Err()
		}
	}
}

func (g Gate) check() error {
	if g.Revision != "" && revisionsOf[g.Target.GroupVersionKind.GroupKind()] == nil {
		return fmt.Errorf("%s has no revision to wait for; name an Argo CD Application, or a Kustomization or HelmRelease of Flux", g.Target)
	}
	if g.Image != "" {
		return CheckImage(g.Image)
	}
	return nil
}

func (g Gate) finish(ctx context.Context, c objects.Client, seen *look, hasWaited bool) (Reached, error) {
	for _, what := range seen.unchecked {
		c.Sink.Warnf("%s", what)
	}
	c.Sink.Progressf("%s has rolled out %s", g.Target, cmp.Or(g.Revision, g.Image))
	reached := Reached{Gate: g, Refs: seen.refs}
	if hasWaited {
		return reached, ready.AwaitRoutes(ctx, c)
	}
	return reached, nil
}

// ConfirmRevision fails if the object has left the revision since it was waited for.
func (g Gate) ConfirmRevision(ctx context.Context, c objects.Client) error {
	if g.Revision == "" {
		return nil
	}
	found, err := c.Require(ctx, g.Target)
	if err != nil {
		return err
	}
	other, err := otherRevision(found[0], g.Revision)
	if other == "" || err != nil {
		return err
	}
	return &fault.Error{Diagnosis: diag.ApplicationReplaced(fmt.Sprintf("%s has changed since it was waited for: %s", g.Target, other))}
}
