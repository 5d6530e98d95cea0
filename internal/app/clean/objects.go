package clean

import (
	"context"
	"slices"

	"github.com/verify/verify/internal/cluster/owner"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/pkg/k8sjob"
)

// applicationRemnants lists what runs deployed or set up, of every kind that the user may list, the newest first.
func applicationRemnants(ctx context.Context, client objects.Client) ([]marks.Remnant, error) {
	kinds, err := client.Kinds(ctx)
	if err != nil {
		return nil, err
	}
	var remnants []marks.Remnant
	for _, kind := range kinds {
		kind.Selector = k8sjob.RunIDLabel
		found, err := client.Find(ctx, kind)
		if err != nil && !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) && !apierrors.IsMethodNotSupported(err) {
			return nil, err
		}
		for _, object := range found {
			if r := kind.One(object); owner.CreatedFor(owner.ForRun, object) && len(object.GetOwnerReferences()) == 0 {
				remnants = append(remnants, marks.Remnant{
					What: client.Describe(r).String(), RunID: object.GetLabels()[k8sjob.RunIDLabel], Owner: object.GetAnnotations()[marks.OwnerAnnotation],
					Created: object.GetCreationTimestamp().Time, Remove: func(ctx context.Context) error { return client.Delete(ctx, r, object) },
				})
			}
		}
	}
	slices.SortStableFunc(remnants, func(a, b marks.Remnant) int { return b.Created.Compare(a.Created) })
	return remnants, nil
}
