package owner

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// CreateOrBorrow creates an object, or else uses one that is there if that takes no change to it.
func (o Owner) CreateOrBorrow(ctx context.Context, object manifest.Object) (objects.Ref, error) {
	r, wanted, live, err := o.look(ctx, object)
	if err != nil {
		return r, err
	}
	if live == nil {
		return r, o.create(ctx, r, wanted, o.SendCreate)
	}
	if err := o.Identity.checkNotInUse(r.String(), live); err != nil {
		return r, err
	}
	applied, err := o.Preview(ctx, r, wanted)
	if err != nil {
		return r, err
	}
	for _, version := range []manifest.Object{applied, live} {
		delete(version.Object, "metadata")
		delete(version.Object, "status")
	}
	if !equality.Semantic.DeepEqual(applied, live) {
		return r, fmt.Errorf("%s exists with other content, and is not this run's to replace; rename it here, or remove it: %s",
			r, o.Describe(r).Remove)
	}
	o.Sink.Progressf("using %s, which existed before and will be left", r)
	return r, nil
}
