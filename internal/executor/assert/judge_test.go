package assert

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/config"
)

// judged gives what is found when the assertion picks those objects, all of which are of that apiVersion and kind.
func judged(t *testing.T, kind, assertion string, picked ...string) string {
	t.Helper()
	var written config.Assertion
	if err := yaml.Unmarshal([]byte(assertion), &written); err != nil {
		t.Fatal(err)
	}
	c, err := readClaim(executor.Test{}, "assert.0", written)
	if err != nil {
		t.Fatal(err)
	}
	var objects []manifest.Object
	for _, fields := range append(picked, "") {
		text, _ := yaml.YAMLToJSON([]byte("{" + kind + ", " + fields + "}"))
		object := &unstructured.Unstructured{}
		if err := json.Unmarshal(text, object); err != nil {
			t.Fatal(err)
		}
		objects = append(objects, object)
	}
	c.ref.RESTMapping = &meta.RESTMapping{GroupVersionKind: objects[0].GroupVersionKind(), Scope: meta.RESTScopeNamespace}
	_, c.ref.Name, _ = strings.Cut(written.Resource, "/")
	found := c.judge(t.Context(), objects[:len(picked)])
	if found == nil {
		return "holds"
	}
	return strings.Join(found.lines, "; ")
}

func TestHowManyObjectsMustBeAsWanted(t *testing.T) {
	const (
		running = "match: {status: {phase: Running}}"
		good    = "metadata: {name: good}, status: {phase: Running}"
		bad     = "metadata: {name: bad}, status: {phase: Failed}"
		going   = "metadata: {name: going, deletionTimestamp: '2026-01-02T03:04:05Z'}, status: {phase: Running}"
	)
	for _, c := range []struct {
		assertion string
		picked    []string
		want      string
	}{
		{running, []string{good}, "holds"},
		{running, nil, "there is no pod"},
		{running + ", any: true", nil, "there is no pod"},
		{running + ", resource: pod/a", nil, "pod/a does not exist"},
		{running, []string{good, bad}, `pod/bad: status.phase: wanted "Running", got "Failed"; pod: 1 of 2 are as wanted`},
		{running + ", any: true", []string{good, bad}, "holds"},
		{running + ", count: 1", []string{good, bad}, "holds"},
		{running + ", count: 2", []string{good, bad}, `pod: wanted 2, got 1: ["good"]; pod/bad: status.phase: wanted "Running", got "Failed"`},
		{running + ", absent: true", []string{bad}, "holds"},
		{running + ", absent: true", []string{good, bad}, `pod: wanted 0, got 1: ["good"]`},
		{"resource: pod/good, absent: true", []string{good}, "pod/good: wanted it absent, but it exists"},
		// One that is being deleted is neither there to be relied on, nor gone.
		{running, []string{going}, "pod/going: it is being deleted"},
		{running + ", count: 1", []string{good, going}, "pod/going: it is being deleted"},
		{"absent: true", []string{going}, "pod/going: it is being deleted"},
		{"cel: has(object.metadata.deletionTimestamp)", []string{going}, "holds"},
		{"cel: object.status.ip != ''", []string{good}, "pod/good: wanted `object.status.ip != ''`, but object.status.ip is not there"},
		{"cel: object.kind > 1, absent: true", []string{good}, "pod/good: `object.kind > 1` cannot be evaluated: no such overload"},
	} {
		if got := judged(t, "apiVersion: v1, kind: Pod", "{"+c.assertion+"}", c.picked...); got != c.want {
			t.Errorf("%s of %q:\ngot  %s\nwant %s", c.assertion, c.picked, got, c.want)
		}
	}
}

func TestAStatusCountsOnlyForTheCurrentSpec(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1, kind: Deployment"
		widget     = "apiVersion: example.test/v1, kind: Widget"
		isUp       = "match: {status: {up: true}}"
		isReady    = "match: {status: {conditions: [{type: Ready, status: 'True'}]}}"
		conditions = "conditions: [{type: Ready, status: 'True', observedGeneration: 2}, {type: Built, status: 'True', observedGeneration: 1}]"
	)
	for _, c := range []struct{ kind, assertion, status, want string }{
		{widget, isUp, "up: true, observedGeneration: 2", "holds"},
		{widget, isUp, "up: true", "holds"},
		{widget, isUp, "up: true, observedGeneration: 1", "its status is about generation 1, and its spec is at 2"},
		{widget, isUp, "up: true, observedGeneration: '1'", "its status is about generation 1"},
		{widget, isUp + ", absent: true", "up: false, observedGeneration: 1", "its status is about generation 1"},
		{widget, "cel: object.status.up", "up: true, observedGeneration: 1", "its status is about generation 1"},
		{widget, "cel: object.metadata.name == 'a'", "observedGeneration: 1", "holds"},
		{deployment, "cel: '!has(object.status.unavailableReplicas)'", "", "its status is about generation 0"},
		{widget, isReady, conditions, "holds"},
		{widget, strings.Replace(isReady, "Ready", "Built", 1), conditions, "its condition Built is about generation 1"},
		{widget, `cel: "object.status.conditions.exists(c, c.type == 'Ready')"`, conditions, "holds"},
		{widget, `cel: "object.status.conditions.all(c, c.status == 'True')"`, conditions, "its condition Built is about generation 1"},
	} {
		got := judged(t, c.kind, "{"+c.assertion+"}", "metadata: {name: a, generation: 2}, status: {"+c.status+"}")
		if !strings.Contains(got, c.want) {
			t.Errorf("%s of {%s}:\ngot  %s\nwant %s", c.assertion, c.status, got, c.want)
		}
	}
}

func TestAFindingDoesNotShowASecret(t *testing.T) {
	for _, assertion := range []string{
		"{match: {data: {key: eA==}}}", "{match: {data: []}}", "{cel: object.data.key == 'x'}", "{cel: size(object) == 0}",
		"{cel: timestamp(object.data.key) > timestamp(0)}", "{cel: 'object.data[object.data.key] == 1', absent: true}",
	} {
		got := judged(t, "apiVersion: v1, kind: Secret", assertion, "metadata: {name: a}, data: {key: aHVudGVyMg==}")
		if got == "holds" || strings.Contains(got, "aHVudGVyMg") {
			t.Errorf("%s: got %s", assertion, got)
		}
	}
}

func TestNoObjectEscapesAbsentThroughADoubt(t *testing.T) {
	const pod = "metadata: {name: a}, spec: {containers: [{image: shop}, {image: proxy, securityContext: {runAsUser: 0}}]}, status: {}"
	for assertion, want := range map[string]string{
		"cel: object.status.ready < 1": "no such key: ready); say with has() or .? what a missing field means",
		"cel: 'object.spec.containers.filter(c, c.securityContext.runAsUser == 0) != []'": "cannot be evaluated",
		"cel: 'object.status.?ready.orValue(1) < 1'":                                      "holds",
		"match: {status: {ready: 0}}":                                                     "it may be one that must be absent",
		"match: {status: {ready: 0}, metadata: {name: b}}":                                "holds",
		"match: {spec: {containers: [{image: proxy}]}}":                                   "it may be one that must be absent",
		"match: {spec: {containers: [{image: other}]}}":                                   "holds",
	} {
		if got := judged(t, "apiVersion: v1, kind: Pod", "{absent: true, "+assertion+"}", pod); !strings.Contains(got, want) {
			t.Errorf("%s:\ngot  %s\nwant %s", assertion, got, want)
		}
	}
}
