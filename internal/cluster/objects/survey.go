package objects

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/safe"
)

// Listed is an object with its Ref.
type Listed struct {
	Ref    Ref
	Object manifest.Object
}

// FindAll returns what all of the refs pick. It passes over the kinds that the user may not list.
func (c Client) FindAll(ctx context.Context, refs []Ref) ([]Listed, error) {
	const listsAtOnce = 8
	var lists errgroup.Group
	lists.SetLimit(listsAtOnce)
	byRef := make([][]Listed, len(refs))
	for i, r := range refs {
		lists.Go(func() error {
			return safe.Call(func() error {
				found, err := c.Find(ctx, r)
				if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsMethodNotSupported(err) {
					return nil
				}
				for _, object := range found {
					byRef[i] = append(byRef[i], Listed{r.One(object), object})
				}
				return err
			})
		})
	}
	if err := lists.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(byRef...), nil
}
