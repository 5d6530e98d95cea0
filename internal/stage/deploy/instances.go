package deploy

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
)

// RemoveInstances removes what this project's earlier deploys have made of those objects that have only a generateName.
// Not even Force removes any other, since the config does not name it.
func (r Remover) RemoveInstances(ctx context.Context, all []manifest.Object) error {
	var failures []error
	for _, object := range all {
		if manifest.IsUnnamed(object) {
			failures = append(failures, r.removeInstancesOf(ctx, object))
		}
	}
	return errors.Join(failures...)
}

func (r Remover) removeInstancesOf(ctx context.Context, unnamed manifest.Object) error {
	ref, err := r.RefOf(ctx, unnamed)
	if meta.IsNoMatchError(err) {
		return nil // without its definition, no object of a kind exists
	}
	if err != nil {
		return err
	}
	ofKind, err := r.Find(ctx, ref)
	if apierrors.IsForbidden(err) {
		r.Sink.Warnf("earlier instances of %s %s may remain: %v", unnamed.GetKind(), unnamed.GetGenerateName(), err)
		return nil
	}
	failures := []error{err}
	for _, live := range ofKind {
		m := owner.MarksOf(live)
		isDeployed := m.Project != "" && r.Identity.HasDeployed(m)
		// Another config of this very deployment may use the same prefix.
		isNew := r.Ledger.Holds(owner.KeyOf(ref.One(live)))
		if live.GetGenerateName() == unnamed.GetGenerateName() && isDeployed && !isNew {
			failures = append(failures, r.removeObject(ctx, live, false))
		}
	}
	return errors.Join(failures...)
}
