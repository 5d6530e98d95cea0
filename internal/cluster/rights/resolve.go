package rights

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/verify/verify/internal/source/manifest"
)

// Resource is one as RBAC names it.
type Resource struct {
	// Resource may end in a subresource.
	schema.GroupResource
	IsClusterWide bool
}

// Resolver names resources without a cluster. Its zero value knows the built-in kinds, and those of Argo and Flux.
type Resolver struct{ custom []knownKind }

type knownKind struct {
	Resource
	kind       string
	shortNames []string
}

// Learn adds the kinds that the CustomResourceDefinitions among the objects define.
func (r *Resolver) Learn(objects []manifest.Object) {
	for _, object := range objects {
		if object.GetKind() != "CustomResourceDefinition" {
			continue
		}
		text := func(path ...string) string {
			value, _, _ := unstructured.NestedString(object.Object, append([]string{"spec"}, path...)...) // the server explains another shape
			return value
		}
		shortNames, _, _ := unstructured.NestedStringSlice(object.Object, "spec", "names", "shortNames")
		resource := Resource{schema.GroupResource{Group: text("group"), Resource: text("names", "plural")}, text("scope") == "Cluster"}
		r.custom = append(r.custom, knownKind{Resource: resource, kind: text("names", "kind"), shortNames: shortNames})
	}
}

// Resolve takes a custom kind that it does not know for one with a regular plural and a namespace.
func (r Resolver) Resolve(n Need) (Resource, error) {
	known := slices.Concat(wellKnown(), r.custom)
	if !n.Kind.Empty() {
		at := slices.IndexFunc(known, func(k knownKind) bool { return k.Group == n.Kind.Group && k.kind == n.Kind.Kind })
		if at < 0 {
			return guess(n.Kind).Resource, nil
		}
		return known[at].Resource, nil
	}
	written, subresource, _ := strings.Cut(strings.ToLower(n.Resource), "/")
	name, group, _ := strings.Cut(written, ".")
	at := slices.IndexFunc(known, func(k knownKind) bool {
		hasName := name == k.Resource.Resource || name == strings.ToLower(k.kind) || slices.Contains(k.shortNames, name)
		return hasName && (group == "" || group == k.Group)
	})
	if at < 0 && group == "" {
		return Resource{}, fmt.Errorf("it takes a cluster to know what %s is; write it as PLURAL.GROUP", n.Resource)
	}
	resource := Resource{GroupResource: schema.GroupResource{Group: group, Resource: name}}
	if at >= 0 {
		resource = known[at].Resource
	}
	resource.Resource = strings.TrimSuffix(resource.Resource+"/"+subresource, "/")
	return resource, nil
}

func guess(kind schema.GroupVersionKind) knownKind {
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	example := &unstructured.Unstructured{}
	example.SetGroupVersionKind(kind)
	isClusterWide := manifest.IsClusterWide(example) || strings.HasPrefix(kind.Kind, "Cluster") || kind.Group == "admissionregistration.k8s.io"
	return knownKind{Resource: Resource{plural.GroupResource(), isClusterWide}, kind: kind.Kind, shortNames: shortNames[plural.Resource]}
}

var shortNames = map[string][]string{
	"configmaps": {"cm"}, "cronjobs": {"cj"}, "customresourcedefinitions": {"crd", "crds"}, "daemonsets": {"ds"}, "deployments": {"deploy"},
	"endpoints": {"ep"}, "events": {"ev"}, "horizontalpodautoscalers": {"hpa"}, "ingresses": {"ing"}, "namespaces": {"ns"},
	"networkpolicies": {"netpol"}, "nodes": {"no"}, "persistentvolumeclaims": {"pvc"}, "persistentvolumes": {"pv"},
	"poddisruptionbudgets": {"pdb"}, "pods": {"po"}, "replicasets": {"rs"}, "replicationcontrollers": {"rc"}, "resourcequotas": {"quota"},
	"serviceaccounts": {"sa"}, "services": {"svc"}, "statefulsets": {"sts"}, "storageclasses": {"sc"},
	"applications": {"app", "apps"}, "rollouts": {"ro"}, "kustomizations": {"ks"}, "helmreleases": {"hr"},
}

// wellKnown has the core group first, as kubectl prefers it.
var wellKnown = sync.OnceValue(func() []knownKind {
	kinds := []schema.GroupVersionKind{
		{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"},
		{Group: "argoproj.io", Kind: "Application"},
		{Group: "argoproj.io", Kind: "Rollout"},
		{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"},
		{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"},
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		if kind.Version == "v1" && scheme.Scheme.Recognizes(kind.GroupVersion().WithKind(kind.Kind+"List")) {
			kinds = append(kinds, kind)
		}
	}
	slices.SortFunc(kinds, func(a, b schema.GroupVersionKind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	})
	known := make([]knownKind, len(kinds))
	for i, kind := range kinds {
		known[i] = guess(kind)
	}
	return known
})
