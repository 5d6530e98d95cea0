package objects

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

// CreateOrBorrow creates an object, or else uses one that is there if that takes no change to it.
func (o Owner) CreateOrBorrow(ctx context.Context, object manifest.Object) (Ref, error) {
	r, err := o.RefOf(ctx, object)
	if err != nil {
		return r, err
	}
	found, err := o.Find(ctx, r)
	if err != nil {
		return r, err
	} else if len(found) == 0 {
		return o.Create(ctx, object)
	}
	if err := o.checkNotInUse(r, found[0]); err != nil {
		return r, err
	}
	object = object.DeepCopy()
	object.SetNamespace(r.Namespace)
	applied, err := Call(ctx, o.Client, "compare "+r.String(), func(ctx context.Context) (manifest.Object, error) {
		return o.resource(r).Apply(ctx, r.Name, object, metav1.ApplyOptions{FieldManager: "verify-compare", Force: true, DryRun: []string{metav1.DryRunAll}})
	})
	if err != nil {
		return r, err
	}
	for _, version := range []manifest.Object{applied, found[0]} {
		delete(version.Object, "metadata")
		delete(version.Object, "status")
	}
	if !equality.Semantic.DeepEqual(applied, found[0]) {
		return r, fmt.Errorf("%s exists with other content, and is not this run's to replace; rename it here, or remove it: %s", r, o.Describe(r).Remove)
	}
	o.Sink.Progressf("using %s, which existed before and will be left", r)
	return r, nil
}

// checkNotInUse refuses another run's object. Sharing it, either run could test the other's version.
func (o Owner) checkNotInUse(r Ref, object manifest.Object) error {
	run, owner := object.GetLabels()[k8sjob.RunIDLabel], object.GetAnnotations()[marks.OwnerAnnotation]
	switch process := marks.OfOwner(owner); {
	case !CreatedFor(ForRun, object) || owner == o.identity() || process == marks.Dead || process == marks.Unknown && run == o.RunID:
		return nil
	case process == marks.Alive:
		return fmt.Errorf("%s is in use by run %s on this machine; wait for that, or use another namespace", r, run)
	}
	return fmt.Errorf("%s may be in use by run %s; use another namespace or, if that run has ended, `verify clean --run-id %[2]s`", r, run)
}
