package subset

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/apischema"
	"github.com/verify/verify/internal/source/expression"
)

func valueOf(t *testing.T, text string) Value {
	t.Helper()
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	value, err := Parse(asJSON)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// widgetShape is that of a kind with one field of each sort.
func widgetShape(t *testing.T) apischema.Shape {
	t.Helper()
	text, err := json.Marshal(valueOf(t, `
components:
  schemas:
    api.resource.Quantity: {type: string}
    Widget:
      type: object
      x-kubernetes-group-version-kind: [{version: v1, kind: Widget}]
      properties:
        replicas: {type: integer}
        target: {x-kubernetes-int-or-string: true}
        paused: {type: boolean}
        phase: {type: string}
        cpu: {allOf: [{$ref: '#/components/schemas/api.resource.Quantity'}]}
        labels: {type: object, additionalProperties: {type: string}}
        values: {type: object, x-kubernetes-preserve-unknown-fields: true}
        finalizers: {type: array, x-kubernetes-list-type: set, items: {type: string}}
        ports:
          type: array
          x-kubernetes-list-map-keys: [port]
          items: {type: object, properties: {port: {type: integer}, protocol: {type: string}}}`))
	var document apischema.Document
	if err != nil || json.Unmarshal(text, &document) != nil {
		t.Fatal("the schema cannot be read", err)
	}
	return document.Kind(schema.GroupVersionKind{Version: "v1", Kind: "Widget"})
}

type comparison struct{ wanted, actual, differences string }

func wantDifferences(t *testing.T, comparer Comparer, cases []comparison) {
	t.Helper()
	for _, c := range cases {
		var lines []string
		for _, difference := range comparer.Compare(valueOf(t, c.wanted), valueOf(t, c.actual)) {
			lines = append(lines, difference.String())
		}
		if got := strings.Join(lines, "; "); got != c.differences {
			t.Errorf("%s in %s: got %q, want %q", c.wanted, c.actual, got, c.differences)
		}
	}
}

func TestComparingPlainJSON(t *testing.T) {
	wantDifferences(t, Comparer{}, []comparison{
		{`{a: {b: 1}}`, `{a: {b: 1, c: 2}, d: 3}`, ``},
		{`{a: {b: 1}, c: 2}`, `{a: {b: 2}}`, `a.b: wanted 1, got 2; c: wanted 2, got nothing`},
		{`{a: 1}`, `{a: "1"}`, `a: wanted 1, got "1"`},
		{`{a: 1}`, `{a: {b: 1}}`, `a: wanted 1, got {"b":1}`},
		{`{a: {}}`, `{a: []}`, `a: wanted {}, got []`},
		{`{a: null}`, `{}`, `a: wanted null, got nothing`},
		{`{a: false}`, `{}`, `a: wanted false, got nothing`},
		{`9007199254740993`, `9007199254740992`, `wanted 9007199254740993, got 9007199254740992`},
		{`[1, 2]`, `[2, 2]`, `[0]: wanted 1, got 2`},
		{`[1]`, `[1, 2]`, `wanted 1 item, [1], got 2 items, [1,2]`},
		{`[]`, `[{name: a}]`, `wanted 0 items, [], got 1 item, [{"name":"a"}]`},
		{`[{name: b, n: 2}]`, `[{name: a, n: 1}, {name: b, n: 2}]`, ``},
		{`[{type: Ready, is: up}]`, `[{type: Other, is: up}, {type: Ready, is: down}]`, `[type=Ready].is: wanted "up", got "down"`},
		{`[{name: c}]`, `[{name: a}, {name: b}]`, `[name=c]: wanted such an item, got only ["a","b"]`},
		{`[{name: a}, {name: a}]`, `[{name: a}]`, `[name=a]: wanted such an item, got only ["a"]`},
	})
}

func TestAWholeNumberEqualsTheSameWithAFraction(t *testing.T) {
	if differences := (Comparer{}).Compare([]any{int64(2), 3.0}, []any{2.0, int64(3)}); len(differences) > 0 {
		t.Error(differences)
	}
}

func TestComparingObjects(t *testing.T) {
	wantDifferences(t, Comparer{Shape: widgetShape(t), OmitsEmpty: true}, []comparison{
		{`{cpu: 0.5}`, `{cpu: 500m}`, ``},
		{`{target: "8080"}`, `{target: 8080}`, ``},
		{`{target: web}`, `{target: 8080}`, `target: wanted "web", got 8080`},
		{`{cpu: 1}`, `{cpu: 500m}`, `cpu: wanted 1, got "500m"`},
		{`{phase: "0.5"}`, `{phase: 500m}`, `phase: wanted "0.5", got "500m"`},
		{`{ports: [{port: 443}]}`, `{ports: [{port: 80}, {port: 443}]}`, ``},
		{`{ports: [{port: 53, protocol: UDP}]}`, `{ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]}`, ``},
		{`{finalizers: [b]}`, `{finalizers: [a, b]}`, ``},
		{`{finalizers: [c]}`, `{finalizers: [a]}`, `finalizers: wanted an item "c", got ["a"]`},
		{`{finalizers: [], phase: null}`, `{}`, ``},
		{`{finalizers: []}`, `{finalizers: [a]}`, `finalizers: wanted 0 items, [], got 1 item, ["a"]`},
		{`{phase: null}`, `{phase: up}`, `phase: wanted null, got "up"`},
		{`{replicas: 0}`, `{}`, `replicas: wanted 0, got nothing`},
	})
}

func TestConform(t *testing.T) {
	for wanted, want := range map[string]string{
		`{replicas: "2", paused: "true", phase: "2"}`: `{"paused":true,"phase":"2","replicas":2}`,
		`{labels: {any: x}, values: {any: [1]}}`:      `{"labels":{"any":"x"},"values":{"any":[1]}}`,
		`{replicsa: 2}`:                               `there is no field replicsa; did you mean "replicas"?`,
		`{ports: [{prot: 80}]}`:                       `there is no field ports[0].prot; did you mean "port"?`,
		`{phase: true}`:                               `phase is a string, so its value needs quotes around it`,
		`{replicas: many}`:                            `replicas is of type integer, and so can never be "many"`,
		`{ports: {port: 80}}`:                         `ports is of type array, and so can never be {"port":80}`,
	} {
		conformed, err := Conform(valueOf(t, wanted), widgetShape(t))
		got := Show(conformed)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", wanted, got, want)
		}
	}
}

func TestCheckPath(t *testing.T) {
	for path, want := range map[string]string{
		"object.ports.*.port":    "<nil>",
		"object.finalizers.mine": "<nil>",
		"object.values.a.b":      "<nil>",
		"object.ports.*.number":  "there is no field object.ports[*].number",
		"object.phase.length":    "there is no field object.phase.length",
	} {
		if got := fmt.Sprint(CheckPath(expression.Path(strings.Split(path, ".")), widgetShape(t))); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
