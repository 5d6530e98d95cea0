package owner

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// CreateOrBorrow creates an object, or else uses one that is there if that takes no change to it.
// What a dead run of this project has left is made anew.
func (o Owner) CreateOrBorrow(ctx context.Context, object manifest.Object) (objects.Ref, error) {
	r, err := o.RefOf(ctx, object)
	if err != nil {
		return r, err
	}
	var borrowed manifest.Object
	err = o.put(ctx, r, object, way{
		send: o.SendCreate,
		check: func(found *Found) error {
			if o.Identity.HasMadeForRun(found.Marks) {
				return nil
			}
			borrowed = found.Object
			return errIsShared
		},
		use: func(wanted manifest.Object, taken *Taken) error { return o.renew(ctx, r, taken.Object, wanted) },
	})
	if !errors.Is(err, errIsShared) {
		return r, err
	}
	return r, o.borrow(ctx, r, borrowed, prepared(r, object))
}

func (o Owner) borrow(ctx context.Context, r objects.Ref, live, wanted manifest.Object) error {
	applied, err := o.Preview(ctx, r, wanted)
	if err != nil {
		return err
	}
	for _, version := range []manifest.Object{applied, live} {
		delete(version.Object, "metadata")
		delete(version.Object, "status")
	}
	if !equality.Semantic.DeepEqual(applied, live) || hasMoreKeys(r, live, wanted) {
		return fmt.Errorf("%s exists with other content, and is not this run's to replace; rename it here, or remove it: %s",
			r, o.Describe(r).Remove)
	}
	o.Sink.Progressf("using %s, which existed before and will be left", r)
	return nil
}

// hasMoreKeys finds what an apply would keep. A test could pass on a key that its own manifest has lost.
func hasMoreKeys(r objects.Ref, live, wanted manifest.Object) bool {
	isFilledByCluster := wanted.Object["type"] == string(corev1.SecretTypeServiceAccountToken)
	if !r.Is("", "ConfigMap") && !r.Is("", "Secret") || isFilledByCluster {
		return false
	}
	return len(dataKeysOf(live)) > len(dataKeysOf(wanted))
}

func dataKeysOf(object manifest.Object) map[string]bool {
	keys := map[string]bool{}
	for _, field := range []string{"data", "binaryData", "stringData"} {
		values, _ := object.Object[field].(map[string]any) // most objects have only one of them
		for key := range values {
			keys[key] = true
		}
	}
	return keys
}
