// Package objects reads, applies and deletes Kubernetes objects of any kind.
package objects

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/restmapper"

	"github.com/verify/verify/internal/cluster/endings"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// Client retries every call, and its errors carry a diagnosis. It is passed by value.
type Client struct {
	Connection *kube.Connection
	Typed      kubernetes.Interface
	// Namespace is that of objects and targets that name none.
	Namespace string
	Patience  time.Duration
	// Hurry force-deletes the pods of what is deleted. It is for what only a run used.
	Hurry bool
	// EndsOldPods says that the pods which a deployment replaces do not get their grace period. It is for the dev loop.
	EndsOldPods bool
	// BeforeUpdate, if set, is called right before the apply of an object that exists and that the run holds.
	BeforeUpdate func(context.Context, Ref, manifest.Object)
	OnCrash      CrashPolicy
	// Crashes is shared by all copies of the client.
	Crashes *ShownCrashes
	// Sink hears of calls that stall, and of the server's warnings.
	Sink result.Sink
	// RouteDelay is how long the nodes take to route to new endpoints.
	RouteDelay time.Duration
	// Endings is shared by all copies of the client, and must be closed.
	Endings *endings.Recorder

	dynamic   dynamic.Interface
	discovery discovery.CachedDiscoveryInterface
	mapper    meta.ResettableRESTMapper
}

// NewClient sends no request yet.
func NewClient(connection *kube.Connection, namespace string, patience time.Duration) (Client, error) {
	config := kube.Tuned(connection.Config)
	dynamicClient, err := dynamic.NewForConfig(config)
	if err != nil {
		return Client{}, err
	}
	// Discovery's calls take no context, so only this ends one that hangs.
	config.Timeout = 15 * time.Second
	discoveryClient, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return Client{}, err
	}
	cached := memory.NewMemCacheClient(discoveryClient)
	return Client{
		Connection: connection, Typed: connection.Client, Namespace: namespace, Patience: patience, Sink: func(result.Event) {},
		Endings: endings.NewRecorder(connection.Client), Crashes: &ShownCrashes{Since: time.Now()},
		dynamic: dynamicClient, discovery: cached, mapper: restmapper.NewDeferredDiscoveryRESTMapper(cached),
	}, nil
}

// For is the client as one task uses it.
func (c Client) For(sink result.Sink) Client {
	c.Sink = sink
	return c
}

// Retry is how the client repeats a call.
func (c Client) Retry(action string) kube.Retry { return kube.Telling(c.Patience, action, c.Sink) }

// Call is kube.Fetch with the client's patience and a diagnosis.
func Call[T any](ctx context.Context, c Client, action string, call func(context.Context) (T, error)) (T, error) {
	value, err := kube.Fetch(ctx, c.Retry(action), call)
	return value, fault.Refused(action, err)
}

func (c Client) resource(r Ref) dynamic.ResourceInterface {
	return c.dynamic.Resource(r.Resource).Namespace(r.Namespace)
}

// Source is what a kube.Feed of the ref's kind and namespace reads.
func (c Client) Source(r Ref) kube.Source[*unstructured.UnstructuredList] { return c.resource(r) }

// Find returns what r picks, which may be nothing. With an error, it returns nothing.
func (c Client) Find(ctx context.Context, r Ref) ([]manifest.Object, error) {
	return Call(ctx, c, "read "+r.String(), func(ctx context.Context) (found []manifest.Object, err error) {
		if r.Name != "" {
			object, err := c.resource(r).Get(ctx, r.Name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				return nil, nil
			}
			if err != nil {
				return nil, err
			}
			return []manifest.Object{object}, nil
		}
		list, err := c.resource(r).List(ctx, metav1.ListOptions{LabelSelector: r.Selector})
		if err != nil {
			return nil, err
		}
		for i := range list.Items {
			found = append(found, &list.Items[i])
		}
		return found, nil
	})
}

// Require is Find, with an error if there is nothing.
func (c Client) Require(ctx context.Context, r Ref) ([]manifest.Object, error) {
	found, err := c.Find(ctx, r)
	if err == nil && len(found) == 0 {
		err = &fault.Error{Diagnosis: diag.NotReady(diag.Unready{Name: r.String(), Missing: true})}
	}
	return found, err
}

// Kinds lists every kind that can be listed and deleted, in the client's namespace if it has one.
func (c Client) Kinds(ctx context.Context) ([]Ref, error) {
	lists, err := Call(ctx, c, "list the cluster's kinds", func(context.Context) ([]*metav1.APIResourceList, error) {
		lists, err := c.discovery.ServerPreferredResources()
		if discovery.IsGroupDiscoveryFailedError(err) {
			err = nil // one broken add-on must not hide the rest
		}
		return lists, err
	})
	var kinds []Ref
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, lists) {
		version, _ := schema.ParseGroupVersion(list.GroupVersion) // the server wrote it
		for _, resource := range list.APIResources {
			r := Ref{RESTMapping: &meta.RESTMapping{Resource: version.WithResource(resource.Name), GroupVersionKind: version.WithKind(resource.Kind)}}
			if resource.Namespaced {
				r.Namespace = c.Namespace
			}
			kinds = append(kinds, r)
		}
	}
	return kinds, err
}

// As gives an object its Go type. Fields that the type lacks are dropped.
func As[T any](object manifest.Object) (*T, error) {
	typed := new(T)
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed)
}

// From is the reverse of As. The object must have its apiVersion and kind set.
func From(typed runtime.Object) (manifest.Object, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	delete(fields, "status")
	return &unstructured.Unstructured{Object: fields}, err
}

// Untyped is From for an object that a typed client has read. It keeps the status.
func Untyped(typed runtime.Object, kind schema.GroupVersionKind) (manifest.Object, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	object := &unstructured.Unstructured{Object: fields}
	object.SetGroupVersionKind(kind)
	return object, err
}

// IsStale reports whether the object's status is about an earlier version of it.
func IsStale(object manifest.Object) bool {
	seen, tracked, _ := unstructured.NestedInt64(object.Object, "status", "observedGeneration")
	return tracked && seen < object.GetGeneration()
}

// Reference is how an Event refers to the object.
func Reference(object manifest.Object) corev1.ObjectReference {
	if object.GetAPIVersion() == "v1" && object.GetKind() == "Node" {
		return kube.NodeReference(object.GetName())
	}
	return corev1.ObjectReference{
		APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
	}
}

// Now is the API server's time, to the second, for comparing with the times in objects.
func (c Client) Now(ctx context.Context) (time.Time, error) {
	return Call(ctx, c, "read the server's time", func(ctx context.Context) (time.Time, error) {
		err := c.Typed.Discovery().RESTClient().Get().AbsPath("/version").Do(ctx).Error()
		return cmp.Or(kube.ReplyOf(ctx).Date, time.Now()), err
	})
}
