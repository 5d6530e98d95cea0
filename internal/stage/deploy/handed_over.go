package deploy

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/deploy/helm"
)

// removeHandedOver removes what runs have left for the workloads that are now gone. The config need not name it: a step may have made it.
func (r Remover) removeHandedOver(ctx context.Context, releases []helm.Release, plain []manifest.Object) error {
	namespaces := sets.New[string]()
	for _, release := range releases {
		namespaces.Insert(release.Namespace)
	}
	for _, object := range plain {
		if manifest.HasPods(object.GetKind()) {
			namespaces.Insert(cmp.Or(object.GetNamespace(), r.Namespace))
		}
	}
	var failures []error
	for _, namespace := range sets.List(namespaces) {
		unused, err := r.NoLongerNeeded(ctx, namespace)
		failures = append(failures, err)
		for _, object := range unused {
			failures = append(failures, r.removeObject(ctx, object, false))
		}
	}
	return errors.Join(failures...)
}
