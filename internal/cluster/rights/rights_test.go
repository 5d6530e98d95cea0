package rights

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/source/manifest"
)

func TestResolve(t *testing.T) {
	definition := &unstructured.Unstructured{}
	err := yaml.Unmarshal([]byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
		spec: {group: zoo.test, scope: Cluster, names: {kind: Goose, plural: geese, shortNames: [gs]}}}`), definition)
	if err != nil {
		t.Fatal(err)
	}
	var resolver Resolver
	resolver.Learn([]manifest.Object{definition})
	ofKind := func(group, kind string) Need {
		return Need{Kind: schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind}}
	}
	for _, c := range []struct {
		need Need
		want string
	}{
		{OnResource("deploy/web", ""), "deployments.apps false <nil>"},
		{OnResource("Event", ""), "events false <nil>"},
		{OnResource("ns/shop", ""), "namespaces true <nil>"},
		{OnResource("gs/a", ""), "geese.zoo.test true <nil>"},
		{OnResource("ducks.zoo.test/a", ""), "ducks.zoo.test false <nil>"},
		{OnResource("ducks/a", ""), " false it takes a cluster to know what ducks is; write it as PLURAL.GROUP"},
		{Need{Resource: "pods/log"}, "pods/log false <nil>"},
		{ofKind("networking.k8s.io", "NetworkPolicy"), "networkpolicies.networking.k8s.io false <nil>"},
		{ofKind("zoo.test", "Goose"), "geese.zoo.test true <nil>"},
		{ofKind("zoo.test", "ClusterDuck"), "clusterducks.zoo.test true <nil>"},
	} {
		resource, err := resolver.Resolve(c.need)
		if got := fmt.Sprintf("%s %v %v", resource.GroupResource, resource.IsClusterWide, err); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.need, got, c.want)
		}
	}
}

func TestARightIsOptionalOnlyIfItIsSoForAllThatNeedIt(t *testing.T) {
	pods := OnResource("pods", "")
	grants := Distinct(Resolver{}.Grants([]Need{pods.To("list", "watch").Lest("slower"), pods.To("list")}, "shop", nil))
	if got, want := fmt.Sprint(grants), "[{shop  pods list } {shop  pods watch slower}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
