// Package owner creates objects, marks them and Helm releases as a run's own, and keeps the ledger of what that run has to remove.
// Nothing else in the program decides that an object of the application may be deleted.
package owner

import (
	"context"
	"errors"
	"fmt"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/source/repeats"
)

// Owner creates and adopts objects for one task, and enters those, and only those, in the ledger.
type Owner struct {
	objects.Client
	Identity Identity
	Ledger   Account
	Holdings *Holdings
	// ReplacesDeployed lets an object of any kind that this project has deployed be replaced, if it cannot be updated.
	ReplacesDeployed bool
	// OnPut, if set, is told of each object that has been created, updated or found to be as wanted.
	OnPut func(objects.Ref, manifest.Object)
}

// way is how an object is put into the cluster.
type way struct {
	// send creates it if it does not exist.
	send sender
	// check may refuse one that exists and is not in use.
	check func(*Found) error
	// use is given one that exists, once this run holds it.
	use func(wanted manifest.Object, taken *Taken) error
}

// put creates the object, or else takes the one that is there.
func (o Owner) put(ctx context.Context, r objects.Ref, object manifest.Object, how way) error {
	for _, warning := range repeats.Warnings(object) {
		o.Sink.Warnf("%s", warning)
	}
	// An object with repeats is updated by way of a version without them. For these kinds that would be a change, and so mean a new one.
	if runsOnce(object) {
		object = object.DeepCopy()
		repeats.Resolve(object)
	}
	err := o.createOrTake(ctx, r, object, how)
	if err == nil && o.OnPut != nil {
		o.OnPut(r, object)
	}
	return err
}

// terminatingError says that an object is being deleted, as it is after a round that was cancelled while it replaced the object.
type terminatingError struct {
	ref    objects.Ref
	object manifest.Object
}

func (e *terminatingError) Error() string {
	return e.ref.String() + " is being deleted; try again once it is gone"
}

func (o Owner) createOrTake(ctx context.Context, r objects.Ref, object manifest.Object, how way) error {
	defer o.Holdings.Turn(KeyOf(r))()
	wanted := prepared(r, object)
	check := func(found *Found) error {
		if found.Object.GetDeletionTimestamp() != nil {
			return &terminatingError{r, found.Object}
		}
		return how.check(found)
	}
	// Another try is needed only when the object is on its way out, or someone else creates it between the look and the request.
	const mostTries = 5
	for try := 1; ; try++ {
		taken, err := o.Take(ctx, ObjectSubject(r), check)
		if terminating, is := errors.AsType[*terminatingError](err); is && try < mostTries {
			if err := o.AwaitDeletion(ctx, r, terminating.object); err != nil {
				return err
			}
			continue
		}
		if err != nil {
			return err
		}
		if taken != nil {
			o.enterIfAdopted(r, taken)
			return how.use(wanted, taken)
		}
		err = o.create(ctx, r, wanted, how.send)
		if !errors.Is(err, errCreatedByAnother) || try == mostTries {
			return err
		}
	}
}

func (o Owner) enterIfAdopted(r objects.Ref, taken *Taken) {
	if taken.IsAdopted {
		o.Sink.Progressf("adopted %s from a run that has ended", r)
		o.enterObject(r, taken.Object)
	}
}

// Create refuses a name that is taken, except by what an earlier run of this project has left.
func (o Owner) Create(ctx context.Context, object manifest.Object) (objects.Ref, error) {
	r, err := o.RefOf(ctx, object)
	if err != nil {
		return r, err
	}
	return r, o.put(ctx, r, object, way{
		send: o.SendCreate,
		check: func(found *Found) error {
			// Held here but not in the ledger, it was adopted by a request whose reply was lost.
			standing := o.Identity.judge(found.Marks)
			if standing == abandoned || standing == own && !o.Ledger.Holds(KeyOf(r)) {
				return nil
			}
			if o.Identity.HasHandedOver(found.Object) {
				return nil
			}
			return fmt.Errorf("%s exists already, and is not this run's to replace", r)
		},
		use: func(wanted manifest.Object, taken *Taken) error {
			if o.Identity.HasHandedOver(taken.Object) {
				return o.updateForeign(ctx, r, taken.Object, wanted)
			}
			return o.renew(ctx, r, taken.Object, wanted)
		},
	})
}

// Apply creates or updates an object, by server-side apply.
func (o Owner) Apply(ctx context.Context, object manifest.Object) (objects.Ref, error) {
	r, err := o.RefOf(ctx, object)
	if err != nil {
		return r, err
	}
	return r, o.put(ctx, r, object, way{
		send:  o.SendFirstApply,
		check: func(*Found) error { return nil },
		use: func(wanted manifest.Object, taken *Taken) error {
			if o.MayReplace(taken.Object) {
				return o.updateOurs(ctx, r, taken.Object, wanted)
			}
			return o.updateForeign(ctx, r, taken.Object, wanted)
		},
	})
}

// errIsShared ends a put that has found an object which it may use as it is.
var errIsShared = errors.New("the object is shared")

// Ensure creates an object unless there is one, which it then neither changes nor keeps other runs from using.
// One that was made for a run would go with that run. So it is refused while that lasts, and then adopted if it is this project's.
func (o Owner) Ensure(ctx context.Context, object manifest.Object) (isNew bool, err error) {
	r, err := o.RefOf(ctx, object)
	if err != nil {
		return false, err
	}
	found, err := ObjectSubject(r).Look(ctx, o.Client)
	if err != nil || found != nil && found.Marks.Lifetime != marks.ForRun {
		return false, err
	}
	err = o.put(ctx, r, object, way{
		send: o.SendCreate,
		check: func(found *Found) error {
			if !o.Identity.HasMadeForRun(found.Marks) && !isHeldHere(found.Marks) {
				return errIsShared
			}
			return nil
		},
		use: func(manifest.Object, *Taken) error { return nil },
	})
	if errors.Is(err, errIsShared) {
		err = nil
	}
	return found == nil, err
}

// enterObject has that very object removed at the end.
func (o Owner) enterObject(r objects.Ref, object manifest.Object) {
	o.Enter(Entry{
		Key: KeyOf(r), UID: object.GetUID(), Resource: o.Describe(r),
		Remove: func(ctx context.Context) error { return o.deleteOwn(ctx, r, object) },
		HandOver: func(ctx context.Context, ignored map[Key]bool) (bool, error) {
			return o.handOver(ctx, r, object, ignored)
		},
	})
}

func (o Owner) deleteOwn(ctx context.Context, r objects.Ref, object manifest.Object) error {
	isEphemeral := o.Identity.IsEphemeral && r.Name == o.Identity.Namespace
	if r.Is("", "Namespace") && !isEphemeral {
		if err := CheckNoTenant(ctx, o.Client, object); err != nil {
			return err
		}
	}
	return o.Delete(ctx, r, object)
}

// Enter puts something into the ledger, and has its removal announced.
func (o Owner) Enter(entry Entry) {
	remove := entry.Remove
	entry.Remove = func(ctx context.Context) error {
		err := remove(ctx)
		if err == nil {
			o.Holdings.drop(entry.Key)
			o.Sink.Progressf("removed %s", entry.Resource)
		}
		return err
	}
	o.Ledger.Add(entry)
}
