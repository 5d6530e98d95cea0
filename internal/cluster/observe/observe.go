// Package observe lets any number of tests follow objects, on one watch for each kind and namespace.
package observe

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/internal/sys/safe"
)

// Observer must be closed. Its zero value is ready, and it is safe for concurrent use. The objects that it gives are shared.
type Observer struct {
	mu      sync.Mutex
	feeds   map[scope]*feed
	running sync.WaitGroup
	reads   memo.Latest[pick, []manifest.Object]
}

type scope struct {
	resource  schema.GroupVersionResource
	namespace string
}

type pick struct {
	scope
	name, selector string
}

func scopeOf(r objects.Ref) scope { return scope{r.Resource, r.Namespace} }

// Read asks the API server, since a watch may lag. Callers who ask for the same at the same time share the answer.
func (o *Observer) Read(ctx context.Context, c objects.Client, r objects.Ref) ([]manifest.Object, error) {
	return o.reads.Get(ctx, pick{scopeOf(r), r.Name, r.Selector}, func(ctx context.Context) ([]manifest.Object, error) {
		return c.Find(ctx, r)
	})
}

// Update is news of the objects of a kind in a namespace. One of All, Changed and Err is set.
type Update struct {
	// All is every object. Changes may have gone unseen since the update before it.
	All map[string]manifest.Object
	// Changed is an object that is new, changed or deleted.
	Changed   manifest.Object
	IsDeleted bool
	// Err says why nothing can be seen for now.
	Err error
}

// Follow tells listen of the objects in the ref's kind and namespace, and then of each change, until stop is called.
// listen must not block.
func (o *Observer) Follow(ctx context.Context, c objects.Client, r objects.Ref, listen func(Update)) (stop func()) {
	f := o.feedOf(ctx, c, r)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listeners = append(f.listeners, &listen)
	if f.err != nil {
		listen(Update{Err: f.err})
	} else if f.objects != nil {
		listen(Update{All: maps.Clone(f.objects)})
	}
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.listeners = slices.DeleteFunc(f.listeners, func(other *func(Update)) bool { return other == &listen })
	}
}

// feedOf starts a feed that lasts until Close, so that tests which run in turn share it too.
func (o *Observer) feedOf(ctx context.Context, c objects.Client, r objects.Ref) *feed {
	o.mu.Lock()
	defer o.mu.Unlock()
	if known := o.feeds[scopeOf(r)]; known != nil {
		return known
	}
	f := &feed{}
	ctx, f.stop = context.WithCancel(context.WithoutCancel(ctx))
	if o.feeds == nil {
		o.feeds = map[scope]*feed{}
	}
	o.feeds[scopeOf(r)] = f
	o.running.Go(safe.Func(ctx, func() { f.run(ctx, c.Source(r)) }))
	return f
}

// Close ends the watches.
func (o *Observer) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, f := range o.feeds {
		f.stop()
	}
	o.running.Wait()
}

type feed struct {
	stop context.CancelFunc

	mu sync.Mutex
	// objects is nil until they have been listed.
	objects   map[string]manifest.Object
	err       error
	listeners []*func(Update)
}

func (f *feed) run(ctx context.Context, source kube.Source[*unstructured.UnstructuredList]) {
	kube.Feed[manifest.Object, *unstructured.UnstructuredList]{
		// A list is a gap in what is seen, so it is rare. Those who follow notice a dead watch by reading for themselves.
		Source: source, Resync: time.Hour, Poll: 500 * time.Millisecond,
		Listed: func(listed []manifest.Object, _ time.Time) {
			all := map[string]manifest.Object{}
			for _, object := range listed {
				all[object.GetName()] = object
			}
			f.take(Update{All: all})
		},
		Changed: func(object manifest.Object, deleted bool) { f.take(Update{Changed: object, IsDeleted: deleted}) },
		Blind:   func(err error) { f.take(Update{Err: err}) },
	}.Run(ctx)
}

func (f *feed) take(update Update) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.err = update.Err
	switch {
	case update.All != nil:
		f.objects = maps.Clone(update.All)
	case update.IsDeleted:
		delete(f.objects, update.Changed.GetName())
	case update.Changed != nil:
		f.objects[update.Changed.GetName()] = update.Changed
	}
	for _, listen := range f.listeners {
		(*listen)(update)
	}
}
