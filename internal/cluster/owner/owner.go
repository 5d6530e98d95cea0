// Package owner creates objects, marks them as a run's own, and keeps the ledger of what that run has to remove.
// Nothing else in the program decides that an object of the application may be deleted.
package owner

import (
	"context"
	"fmt"
	"net/http"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/creation"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/result"
)

// Owner creates objects for one task, and enters those, and only those, in the ledger.
type Owner struct {
	objects.Client
	Identity Identity
	Ledger   Account
}

// sender makes one request that writes an object.
type sender func(context.Context, objects.Ref, manifest.Object) (manifest.Object, error)

// look returns the object's Ref, a copy of it that has its namespace set, and the live object or nil.
func (o Owner) look(ctx context.Context, object manifest.Object) (r objects.Ref, wanted, live manifest.Object, err error) {
	r, err = o.RefOf(ctx, object)
	if err != nil {
		return r, nil, nil, err
	}
	wanted = object.DeepCopy()
	wanted.SetNamespace(r.Namespace)
	live, err = o.findOne(ctx, r)
	return r, wanted, live, err
}

func (o Owner) findOne(ctx context.Context, r objects.Ref) (manifest.Object, error) {
	found, err := o.Find(ctx, r)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// Create refuses a name that is taken.
func (o Owner) Create(ctx context.Context, object manifest.Object) (objects.Ref, error) {
	r, wanted, live, err := o.look(ctx, object)
	switch {
	case err != nil:
		return r, err
	case live != nil:
		return r, fmt.Errorf("%s exists already, and is not this run's to replace", r)
	}
	return r, o.create(ctx, r, wanted, o.SendCreate)
}

// Apply creates or updates an object, by server-side apply.
func (o Owner) Apply(ctx context.Context, object manifest.Object) (objects.Ref, error) {
	r, wanted, live, err := o.look(ctx, object)
	switch {
	case err != nil:
		return r, err
	case live == nil:
		return r, o.create(ctx, r, wanted, o.SendApply)
	case live.GetDeletionTimestamp() != nil:
		return r, fmt.Errorf("%s is being deleted; try again once it is gone", r)
	case o.Identity.Owns(live):
		return r, o.updateOwn(ctx, r, wanted, live)
	}
	return r, o.updateOther(ctx, r, wanted, live)
}

func (o Owner) updateOwn(ctx context.Context, r objects.Ref, wanted, live manifest.Object) error {
	// An apply drops the marks that it leaves out.
	o.Identity.mark(wanted)
	if hasToRunAgain(r, live, wanted) {
		return o.replace(ctx, r, live, wanted, "has to run again")
	}
	written, err := o.update(ctx, r, wanted)
	switch {
	case needsReplacing(r, err):
		return o.replace(ctx, r, live, wanted, "cannot be changed in that way")
	case err != nil:
		return err
	case written.GetResourceVersion() != live.GetResourceVersion():
		o.Sink.Progressf("updated %s", r)
	}
	return nil
}

func (o Owner) updateOther(ctx context.Context, r objects.Ref, wanted, live manifest.Object) error {
	if err := o.Identity.checkNotInUse(r.String(), live); err != nil {
		return err
	}
	if CreatedFor(UntilDeleted, live) {
		keepDeployMark(wanted)
	}
	if _, err := o.update(ctx, r, wanted); err != nil {
		return err
	}
	if o.Identity.Lifetime == ForRun {
		o.Sink.Progressf("updated %s, which existed before and will be left", r)
	} else {
		o.Sink.Progressf("updated %s", r)
	}
	return nil
}

func (o Owner) update(ctx context.Context, r objects.Ref, object manifest.Object) (manifest.Object, error) {
	return objects.Call(ctx, o.Client, "apply "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		return o.SendApply(ctx, r, object)
	})
}

func (o Owner) create(ctx context.Context, r objects.Ref, object manifest.Object, send sender) error {
	o.Identity.mark(object)
	resource := o.Describe(r)
	o.Sink(result.Event{Kind: result.Creating, Resource: &resource})

	var (
		attempts creation.Creation
		created  manifest.Object
		// metAnother says that an apply found an object that none of our requests can have made.
		metAnother bool
	)
	action := "apply " + r.String()
	err := attempts.Do(ctx, o.Retry(action), creation.Requests{
		Send: func(ctx context.Context) (err error) {
			created, err = send(ctx, r, object)
			metAnother = err == nil && !attempts.MayExist && kube.ReplyOf(ctx).Status != http.StatusCreated
			return err
		},
		HasLanded: func(ctx context.Context, _ error) (landed bool, err error) {
			created, err = o.findOne(ctx, r)
			return created != nil && o.Identity.Owns(created), err
		},
	})

	entry := Entry{Key: KeyOf(r), Resource: resource}
	switch {
	case metAnother:
		o.Sink.Progressf("updated %s, which someone else has just created, and will be left", r)
		o.Sink(result.Event{Kind: result.Released, Resource: &resource})
	case err == nil:
		o.Sink.Progressf("created %s", r)
		entry.UID = created.GetUID()
		entry.Remove = func(ctx context.Context) error { return o.Delete(ctx, r, created) }
		o.Enter(entry)
	case attempts.MayExist:
		entry.Remove = func(ctx context.Context) error { return o.deleteIfOwn(ctx, r) }
		o.Enter(entry)
	default:
		o.Sink(result.Event{Kind: result.Released, Resource: &resource})
	}
	return fault.Refused(action, err)
}

func (o Owner) deleteIfOwn(ctx context.Context, r objects.Ref) error {
	live, err := o.findOne(ctx, r)
	if live == nil || !o.Identity.Owns(live) {
		return err
	}
	return o.Delete(ctx, r, live)
}

// Enter puts something into the ledger, and has its removal announced.
func (o Owner) Enter(entry Entry) {
	remove := entry.Remove
	entry.Remove = func(ctx context.Context) error {
		err := remove(ctx)
		if err == nil {
			o.Sink.Progressf("removed %s", entry.Resource)
		}
		return err
	}
	o.Ledger.Add(entry)
}
