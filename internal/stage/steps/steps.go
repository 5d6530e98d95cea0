// Package steps takes the steps of setup and teardown that act on a cluster.
package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/rollout"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

// Taker takes one step.
type Taker struct {
	owner.Owner
	Planned *Step
	// Step is Planned, expanded.
	Step config.Step
	// Vars fill the templates in files.
	Vars   map[string]string
	Images map[string]string
	// Track is told of each object that the step creates or waits for.
	Track func(objects.Ref)
	// OnRolledOut is told of a rollout that the step has waited for.
	OnRolledOut func(rollout.Reached)
	// Reads is told of a file that planning could not know of.
	Reads func(watch.Input)
	// AddSecrets is told of what the step reads from a Secret, before anything is said of it.
	AddSecrets func(values ...string)
	// CheckBuilt refuses images that should have been built and were not.
	CheckBuilt func(names []string) error
	// Mover is nil unless the namespace is ephemeral.
	Mover *manifest.Mover
	// Edit changes objects just before they are created or applied.
	Edit func(context.Context, []manifest.Object) error
	// Forwards is told of each forward, so that no port is forwarded twice.
	Forwards *forward.Set
	// MayMovePort lets a forward take another local port if its own cannot be had.
	MayMovePort bool
}

// Take returns the value of the step's variable, if it sets one.
func (t Taker) Take(ctx context.Context) (value string, err error) {
	if err := claimTarget(t.Mover, t.Step); err != nil {
		return "", err
	}
	switch s := t.Step; {
	case s.Create != nil:
		return "", t.put(ctx, *s.Create, t.Create)
	case s.Apply != nil:
		return "", t.put(ctx, *s.Apply, t.Apply)
	case s.Get != nil:
		return t.get(ctx, *s.Get)
	case s.Delete != nil:
		return "", t.delete(ctx, *s.Delete)
	case s.Run != nil:
		return "", t.run(ctx, *s.Run)
	case s.Expose != nil:
		return "", t.expose(ctx, *s.Expose)
	case s.Forward != nil:
		return t.forward(ctx, *s.Forward)
	case s.Wait != nil:
		return "", t.wait(ctx, *s.Wait)
	case s.Event != nil:
		return "", t.event(ctx, *s.Event)
	}
	return "", fmt.Errorf("%s is not a step on a cluster", t.Step.Kind())
}

type putter func(context.Context, manifest.Object) (objects.Ref, error)

func (t Taker) put(ctx context.Context, step config.Objects, put putter) error {
	found, err := t.objects(ctx)
	if err != nil {
		return err
	}
	return t.putAll(ctx, found, put, step.Wait == nil || *step.Wait)
}

func (t Taker) putAll(ctx context.Context, all []manifest.Object, put putter, wait bool) error {
	if err := t.CheckBuilt(manifest.Images(all)); err != nil {
		return err
	}
	manifest.Substitute(all, t.Images)
	if err := t.Edit(ctx, all); err != nil {
		return err
	}
	var refs []objects.Ref
	for _, object := range manifest.InApplyOrder(all) {
		r, err := put(ctx, object)
		if err != nil {
			return err
		}
		t.Track(r)
		refs = append(refs, r)
	}
	if !wait {
		return nil
	}
	return t.await(ctx, ready.Options{AsDeployed: true}, refs...)
}

// await lets a step's own timeout replace the patience with what may heal.
func (t Taker) await(ctx context.Context, options ready.Options, refs ...objects.Ref) error {
	options.Limit, options.Patient = time.Duration(t.Step.Timeout), t.Step.Timeout > 0
	return ready.Wait(ctx, t.Client, refs, options)
}

func (t Taker) resolve(ctx context.Context, target config.Target) (objects.Ref, error) {
	r, err := t.Resolve(ctx, target.Resource, target.Selector, t.Mover.Follow(target.Namespace))
	if err == nil && r.Is("", "Namespace") {
		r.Name = t.Mover.Follow(r.Name)
	}
	return r, err
}

func (t Taker) delete(ctx context.Context, step config.DeleteStep) error {
	listed, err := t.objects(ctx)
	if err != nil {
		return err
	}
	if err := t.Mover.Move(listed); err != nil {
		return err
	}
	if len(listed) == 0 {
		r, err := t.resolve(ctx, step.Target)
		if err != nil {
			return err
		}
		return t.deleteAll(ctx, r)
	}
	for _, object := range slices.Backward(manifest.InApplyOrder(listed)) {
		r, err := t.RefOf(ctx, object)
		if err == nil {
			err = t.deleteAll(ctx, r)
		}
		// Without its definition, no object of a kind exists.
		if err != nil && !meta.IsNoMatchError(err) {
			return err
		}
	}
	return nil
}

func (t Taker) deleteAll(ctx context.Context, r objects.Ref) error {
	found, err := t.Find(ctx, r)
	if err != nil {
		return err
	}
	t.Patience, t.Hurry = cmp.Or(time.Duration(t.Step.Timeout), t.Patience), false
	for _, object := range found {
		if err := t.Delete(ctx, r.One(object), object); err != nil {
			return err
		}
		t.Sink.Progressf("deleted %s", r.One(object))
	}
	return nil
}
