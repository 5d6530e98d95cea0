package objects

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Lifetime says how long what a run creates is meant to stay.
type Lifetime string

// The lifetimes.
const (
	// ForRun objects go when the run ends, or with `verify clean`.
	ForRun Lifetime = "run"
	// UntilDeleted objects stay for `verify delete`.
	UntilDeleted Lifetime = "deploy"
)

func mark(lifetime Lifetime, object manifest.Object) string {
	return marks.Created(string(lifetime), object.GetKind(), object.GetName())
}

// CreatedFor reports whether this program created the object, with that lifetime.
func CreatedFor(lifetime Lifetime, object manifest.Object) bool {
	return object.GetAnnotations()[marks.CreatedAnnotation] == mark(lifetime, object)
}

// Owner creates objects, and has those, and only those, removed when the run ends.
type Owner struct {
	Client
	Scope    *runner.Scope
	RunID    string
	Lifetime Lifetime
	// Spare is asked when the run ends whether the object stays, and whether to report it as runner.ErrKept.
	Spare func() (stay bool, err error)
	// Holds, if set, says that the run goes in rounds, and knows what the earlier ones created.
	Holds func(result.Resource) bool
}

// Apply creates or updates an object, by server-side apply.
func (o Owner) Apply(ctx context.Context, object manifest.Object) (Ref, error) {
	return o.put(ctx, object, false)
}

// Create refuses a name that is taken.
func (o Owner) Create(ctx context.Context, object manifest.Object) (Ref, error) {
	return o.put(ctx, object, true)
}

func (o Owner) put(ctx context.Context, object manifest.Object, exclusive bool) (Ref, error) {
	r, err := o.RefOf(ctx, object)
	if err != nil {
		return r, err
	}
	before, err := o.Find(ctx, r)
	switch existed := len(before) > 0; {
	case err != nil:
		return r, err
	case existed && exclusive:
		return r, fmt.Errorf("%s exists already, and is not this run's to replace", r)
	case existed && before[0].GetDeletionTimestamp() != nil:
		return r, fmt.Errorf("%s is being deleted; try again once it is gone", r)
	}
	object = object.DeepCopy()
	if object.SetNamespace(r.Namespace); len(before) == 0 {
		return r, o.create(ctx, r, o.marked(object), exclusive)
	}
	if err := o.checkNotInUse(r, before[0]); err != nil {
		return r, err
	}
	// An apply drops the marks that it leaves out.
	ours := before[0].GetAnnotations()[marks.OwnerAnnotation] == o.identity() && CreatedFor(o.Lifetime, before[0])
	if ours {
		object = o.marked(object)
	} else if CreatedFor(UntilDeleted, before[0]) {
		object.SetAnnotations(with(object.GetAnnotations(), marks.CreatedAnnotation, mark(UntilDeleted, object)))
	}
	replaceable := ours && o.Holds != nil
	if replaceable && isSpent(r, before[0], object) {
		return r, o.replace(ctx, r, before[0], object, "has to run again")
	}
	switch written, err := o.write(ctx, r, object, false, func(*kube.Reply, error) {}); {
	case replaceable && needsReplacing(r, err):
		return r, o.replace(ctx, r, before[0], object, "cannot be changed in that way")
	case err != nil:
		return r, err
	case !ours && o.Lifetime == ForRun:
		o.Sink.Progressf("updated %s, which existed before and will be left", r)
	case !replaceable || written.GetResourceVersion() != before[0].GetResourceVersion():
		o.Sink.Progressf("updated %s", r)
	}
	return r, nil
}

// identity tells this run from any other, even where the process is not known.
func (o Owner) identity() string { return marks.Owner() + " " + o.RunID }

func with(values map[string]string, key, value string) map[string]string {
	all := map[string]string{key: value}
	maps.Copy(all, values)
	all[key] = value
	return all
}

func (o Owner) marked(object manifest.Object) manifest.Object {
	object.SetAnnotations(with(with(object.GetAnnotations(), marks.CreatedAnnotation, mark(o.Lifetime, object)), marks.OwnerAnnotation, o.identity()))
	if o.Lifetime == ForRun {
		object.SetLabels(with(object.GetLabels(), k8sjob.RunIDLabel, o.RunID))
	}
	return object
}

func (o Owner) create(ctx context.Context, r Ref, object manifest.Object, exclusive bool) error {
	resource := o.Describe(r)
	o.Sink(result.Event{Kind: result.Creating, Resource: &resource})
	var made, mayHaveMade bool
	// Not cancelled half-way, or the clean-up could look before the object has landed.
	written, err := o.write(context.WithoutCancel(ctx), r, object, exclusive, func(reply *kube.Reply, err error) {
		made, mayHaveMade = made || reply.Status == http.StatusCreated, mayHaveMade || kube.MayHaveLanded(err)
	})
	switch {
	case err == nil && (made || mayHaveMade):
		o.Sink.Progressf("created %s", r)
		o.Defer(resource, func(ctx context.Context) error { return o.Delete(ctx, r, written) })
		return nil
	case mayHaveMade:
		o.Defer(resource, func(ctx context.Context) error { return o.deleteIfOurs(ctx, r) })
		if found, _ := o.Find(ctx, r); apierrors.IsAlreadyExists(err) && len(found) == 1 && found[0].GetAnnotations()[marks.OwnerAnnotation] == o.identity() {
			return nil // the first attempt's reply was lost
		}
		return err
	case err == nil:
		o.Sink.Progressf("updated %s, which someone else has just created, and will be left", r)
	}
	o.Sink(result.Event{Kind: result.Released, Resource: &resource})
	return err
}

func (o Owner) deleteIfOurs(ctx context.Context, r Ref) error {
	found, err := o.Find(ctx, r)
	if err != nil || len(found) == 0 || found[0].GetAnnotations()[marks.OwnerAnnotation] != o.identity() {
		return err
	}
	return o.Delete(ctx, r, found[0])
}

// Defer has something removed when the run ends, unless it is spared then.
func (o Owner) Defer(resource result.Resource, remove func(context.Context) error) {
	o.Scope.Defer(resource, func(ctx context.Context) error {
		if stay, err := o.Spare(); stay {
			return err
		}
		err := remove(ctx)
		if err == nil {
			o.Sink.Progressf("removed %s", resource)
		}
		return err
	})
}

func (c Client) write(ctx context.Context, r Ref, object manifest.Object, exclusive bool, observe func(*kube.Reply, error)) (manifest.Object, error) {
	return Call(ctx, c, "apply "+r.String(), func(ctx context.Context) (written manifest.Object, err error) {
		if exclusive {
			written, err = c.resource(r).Create(ctx, object, metav1.CreateOptions{FieldManager: k8sjob.ManagedBy, FieldValidation: metav1.FieldValidationStrict})
		} else {
			written, err = c.resource(r).Apply(ctx, r.Name, object, metav1.ApplyOptions{FieldManager: k8sjob.ManagedBy, Force: true})
		}
		reply := kube.ReplyOf(ctx)
		for _, warning := range reply.Warnings {
			c.Sink.Warnf("%s: %s", r, warning)
		}
		observe(reply, err)
		return written, err
	})
}

// Describe is the object as a user is told of it.
func (c Client) Describe(r Ref) result.Resource {
	kubectl := strings.TrimSpace("kubectl " + c.Connection.Flags)
	if r.Namespace != "" {
		kubectl += " -n " + r.Namespace
	}
	return result.Resource{Kind: r.Kind(), Namespace: r.Namespace, Name: r.Name, Remove: kubectl + " delete " + r.Resource.GroupResource().String() + " " + r.Name}
}
