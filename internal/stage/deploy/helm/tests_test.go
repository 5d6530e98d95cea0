package helm

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheTestsOfAChart(t *testing.T) {
	hook := func(source, kind, name, events, weight string) string {
		return fmt.Sprintf("---\n# Source: shop/templates/%s\n{apiVersion: v1, kind: %s, metadata: {name: %s, annotations: "+
			"{helm.sh/hook: %q, helm.sh/hook-weight: %q}}}\n", source, kind, name, events, weight)
	}
	hooks, err := testHooksIn(
		hook("api.yaml", "Pod", "r-x1", "test", "10")+hook("api.yaml", "Pod", "r-x2", "pre-install, test", "9")+
			hook("api.yaml", "Secret", "r-key", "test", "-1")+hook("old.yml", "Pod", "r-x3", "test-success", "heavy")+
			hook("migrate.yaml", "Pod", "r-migrate", "pre-install", "0"), "shop")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, h := range hooks {
		name := "a companion"
		if h.IsTest() {
			name = h.ShortName("r")
		}
		got = append(got, fmt.Sprint(h.Object.GetNamespace(), "/", h.Object.GetName(), " at ", h.Weight, " is ", name))
	}
	want := []string{"shop/r-key at -1 is a companion", "shop/r-x3 at 0 is old", "shop/r-x2 at 9 is api", "shop/r-x1 at 10 is api-2"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
