package kube

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// listing is the state of the objects at one version, which is of some moment after asked.
type listing[T Object] struct {
	objects []T
	version string
	asked   time.Time
}

const pageSize = 1000

// readPages lists the objects that keep picks, or all in a single page if keep is nil.
// It retries each page by itself, since on a flaky connection a long list would seldom get through whole.
func readPages[T Object, L runtime.Object](
	ctx context.Context, retry Retry, source Source[L], options metav1.ListOptions, keep func(T) bool,
) (listing[T], error) {
	if keep != nil {
		options.Limit = pageSize
	}
	var found listing[T]
	for {
		page, err := Fetch(ctx, retry, func(ctx context.Context) (L, error) {
			if options.Continue == "" {
				found.asked = time.Now()
			}
			return source.List(ctx, options)
		})
		if err != nil {
			return listing[T]{}, err
		}
		// With copies, keeping one object does not keep the whole page alive.
		err = meta.EachListItemWithAlloc(page, func(item runtime.Object) error {
			if object, ok := item.(T); ok && (keep == nil || keep(object)) {
				found.objects = append(found.objects, object)
			}
			return nil
		})
		if err != nil {
			return listing[T]{}, err
		}
		header, err := meta.ListAccessor(page)
		if err != nil {
			return listing[T]{}, err
		}
		found.version, options.Continue = header.GetResourceVersion(), header.GetContinue()
		if options.Continue == "" {
			return found, nil
		}
	}
}
