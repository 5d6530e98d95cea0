package kube

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/klog/v2"
)

// Object is an API object, such as *corev1.Pod.
type Object interface {
	metav1.Object
	runtime.Object
}

// Source is the part of a typed client that a Feed uses.
type Source[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Feed follows a set of objects through any fault. Unlike an informer it says
// when it is blind, and polls where watching is refused.
type Feed[T Object, L runtime.Object] struct {
	Source Source[L]
	// Selector holds the label and field selectors.
	Selector metav1.ListOptions
	// Resync is how long a watch is trusted before listing again, since one that has gone dead looks like a quiet one.
	Resync time.Duration
	// Poll is the pause between lists where watching is refused.
	Poll time.Duration
	// Keep, if set, picks the objects that Listed gets, for a set that no selector can narrow down.
	// The list is then read in pages, so that the other objects do not fill the memory.
	Keep func(object T) bool

	// Listed gets every object, as of some moment after asked. It also ends a blind spell.
	Listed func(objects []T, asked time.Time)
	// Changed gets an object that is new, changed or deleted.
	Changed func(object T, deleted bool)
	// Blind gets each error that keeps the feed from listing. After one that is not Transient, the feed has ended.
	Blind func(error)
}

// Run feeds the callbacks, one at a time, until ctx ends.
func (f Feed[T, L]) Run(ctx context.Context) {
	var backoff Backoff
	polling := false
	var watchAfter time.Time
	for ctx.Err() == nil {
		version, ok := f.list(ctx)
		if !ok {
			return
		}
		if polling || time.Now().Before(watchAfter) {
			Sleep(ctx, f.Poll)
			continue
		}
		began := time.Now()
		reply, err := f.watch(ctx, version)
		if time.Since(began) > time.Second {
			backoff = Backoff{}
		}
		if err != nil && ctx.Err() == nil {
			polling = !Transient(err) && !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) && !apierrors.IsUnauthorized(err)
			klog.FromContext(ctx).V(2).Info("Watch ended", "error", err, "polling", polling)
			delay := backoff.After(reply, err)
			watchAfter = time.Now().Add(delay)
			Sleep(ctx, min(delay, f.Poll))
		}
	}
}

// list keeps trying for as long as the errors are transient: the owner of the callbacks decides when to give up.
func (f Feed[T, L]) list(ctx context.Context) (version string, ok bool) {
	for {
		found, err := readPages(ctx, Retry{Patience: time.Minute, Stalled: f.Blind}, f.Source, f.Selector, f.Keep)
		if ctx.Err() != nil {
			return "", false
		}
		if err == nil {
			f.Listed(found.objects, found.asked)
			return found.version, true
		}
		f.Blind(err)
		// The server forgets an unfinished list after some minutes.
		mayPass := Transient(err) || apierrors.IsResourceExpired(err)
		if !mayPass || !Sleep(ctx, time.Second) {
			return "", false
		}
	}
}

// watch resumes watches that end cleanly, until it is time to list again.
func (f Feed[T, L]) watch(ctx context.Context, version string) (*Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, f.Resync)
	defer cancel()
	for {
		began := time.Now()
		reply, err := Attempt(ctx, func(ctx context.Context) error { return f.stream(ctx, &version) })
		switch {
		case ctx.Err() != nil:
			return reply, nil
		case err != nil:
			return reply, err
		case time.Since(began) < time.Second:
			// Watches that are cut at once may never deliver anything.
			return reply, apierrors.NewTimeoutError("the watch was cut short", 0)
		}
	}
}

func (f Feed[T, L]) stream(ctx context.Context, version *string) error {
	options := f.Selector
	options.ResourceVersion, options.AllowWatchBookmarks = *version, true
	watcher, err := f.Source.Watch(ctx, options)
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case event, open := <-watcher.ResultChan():
			if !open {
				return nil
			}
			object, ok := event.Object.(T)
			if !ok {
				return apierrors.FromObject(event.Object)
			}
			*version = object.GetResourceVersion()
			if event.Type != watch.Bookmark {
				f.Changed(object, event.Type == watch.Deleted)
			}
		}
	}
}
