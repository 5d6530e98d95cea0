package objects

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/restmapper"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/fault"
)

// Ref picks one object by name, or some by selector.
type Ref struct {
	*meta.RESTMapping
	// Namespace is empty for a kind that has none.
	Namespace, Name, Selector string
}

// Kind is the kind's name.
func (r Ref) Kind() string { return r.GroupVersionKind.Kind }

// Is reports whether the kind is that one of that group.
func (r Ref) Is(group, kind string) bool {
	return r.GroupVersionKind.Group == group && r.Kind() == kind
}

func (r Ref) String() string {
	if r.Name == "" && r.Selector == "" {
		return "any " + strings.ToLower(r.Kind())
	} else if r.Name == "" {
		return fmt.Sprintf("%s with %s", strings.ToLower(r.Kind()), r.Selector)
	}
	return strings.ToLower(r.Kind()) + "/" + r.Name
}

// One narrows r to an object that it picked.
func (r Ref) One(object manifest.Object) Ref {
	return Ref{RESTMapping: r.RESTMapping, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// newKindPatience is how long a kind may take to appear once its definition has been applied.
const newKindPatience = 5 * time.Second

func (c Client) ref(ctx context.Context, what, namespace string, lookUp func() (*meta.RESTMapping, error)) (Ref, error) {
	var backoff kube.Backoff
	for began := time.Now(); ; c.mapper.Reset() {
		mapping, err := kube.Fetch(ctx, c.Retry("look up "+what), func(context.Context) (*meta.RESTMapping, error) { return lookUp() })
		switch {
		case err == nil && mapping.Scope.Name() == meta.RESTScopeNameRoot:
			return Ref{RESTMapping: mapping}, nil
		case err == nil:
			return Ref{RESTMapping: mapping, Namespace: cmp.Or(namespace, c.Namespace)}, nil
		case !meta.IsNoMatchError(err):
			return Ref{}, fault.Refused("look up "+what, err)
		case time.Since(began) > newKindPatience || !kube.Sleep(ctx, backoff.Next()):
			return Ref{}, fmt.Errorf("the cluster does not know %s; is its CustomResourceDefinition installed? (%w)", what, err)
		}
	}
}

// RefOf is the Ref of an object in a manifest.
func (c Client) RefOf(ctx context.Context, object manifest.Object) (Ref, error) {
	kind := object.GroupVersionKind()
	r, err := c.ref(ctx, "the kind "+kind.Kind, object.GetNamespace(), func() (*meta.RESTMapping, error) {
		return c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	})
	r.Name = object.GetName()
	if meta.IsNoMatchError(err) {
		err = cmp.Or(c.checkVersion(kind), err)
	}
	return r, err
}

// checkVersion explains a kind that the cluster has only in other versions. Its error is still a meta.NoKindMatchError.
func (c Client) checkVersion(kind schema.GroupVersionKind) error {
	served, err := c.mapper.RESTMapping(kind.GroupKind())
	if err != nil {
		return nil //nolint:nilerr // the caller has an error of its own for that
	}
	noMatch := &meta.NoKindMatchError{GroupKind: kind.GroupKind(), SearchedVersions: []string{kind.Version}}
	return fmt.Errorf("%w; the cluster has it as apiVersion: %s", noMatch, served.GroupVersionKind.GroupVersion())
}

// RefOfKind picks every object of a kind, in the version that the cluster prefers.
func (c Client) RefOfKind(ctx context.Context, kind schema.GroupKind, namespace string) (Ref, error) {
	return c.ref(ctx, "the kind "+kind.Kind, namespace, func() (*meta.RESTMapping, error) { return c.mapper.RESTMapping(kind) })
}

// Serves is false only if the cluster is known to lack the kind.
func (c Client) Serves(kind schema.GroupKind) bool {
	_, err := c.mapper.RESTMapping(kind)
	return !meta.IsNoMatchError(err)
}

// Resolve reads KIND/NAME, or KIND with a selector, as kubectl does. The kind defaults to pods.
func (c Client) Resolve(ctx context.Context, resource, selector, namespace string) (Ref, error) {
	kind, name, _ := strings.Cut(cmp.Or(resource, "pods"), "/")
	r, err := c.ref(ctx, "the resource "+kind, namespace, func() (*meta.RESTMapping, error) {
		found, err := restmapper.NewShortcutExpander(c.mapper, c.discovery, nil).KindFor(schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(""))
		if err != nil {
			return nil, err
		}
		return c.mapper.RESTMapping(found.GroupKind(), found.Version)
	})
	r.Name, r.Selector = name, selector
	return r, err
}
