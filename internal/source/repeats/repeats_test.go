package repeats

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
		t.Fatal(err)
	}
	return object
}

func podWith(t *testing.T, container string) *unstructured.Unstructured {
	return parse(t, "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, "+container+"}]}")
}

const twoNames = "ports: [{name: http, containerPort: 80}, {name: metrics, containerPort: 80, protocol: TCP}]"

func TestResolve(t *testing.T) {
	const (
		ofVariable = `pod/p: container "c" lists the variable A more than once; the last value counts`
		ofPort     = `pod/p: container "c" lists port 80/TCP more than once`
		fallback   = "env: [{name: A, value: a}, {name: A, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}]"
		protocols  = "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]"
	)
	for name, c := range map[string]struct{ written, want, warning string }{
		"the last value counts": {
			"env: [{name: A, value: a}, {name: B}, {name: A, value: b}, {name: A, value: c}]",
			"env: [{name: B}, {name: A, value: c}]", ofVariable,
		},
		"an earlier value is used": {
			"env: [{name: A, value: a}, {name: B, value: $(A)}, {name: A, value: $(A):b}, {name: C, value: $(A)}]",
			"env: [{name: VERIFY_EARLIER_0_A, value: a}, {name: B, value: $(VERIFY_EARLIER_0_A)}, " +
				"{name: A, value: $(VERIFY_EARLIER_0_A):b}, {name: C, value: $(A)}]", ofVariable,
		},
		"an escaped reference is no use": {
			"env: [{name: A, value: a}, {name: A, value: $$(A)}]", "env: [{name: A, value: $$(A)}]", ofVariable,
		},
		"an optional value needs its fallback": {fallback, fallback, ofVariable},
		"a port's copy goes":                   {"ports: [{containerPort: 80}, {containerPort: 80}]", "ports: [{containerPort: 80}]", ofPort},
		"a port's second name stays":           {twoNames, twoNames, ofPort},
		"two protocols are no repeat":          {protocols, protocols, ""},
		"another shape is left":                {"env: [A, A], ports: 80", "env: [A, A], ports: 80", ""},
	} {
		t.Run(name, func(t *testing.T) {
			object := podWith(t, c.written)
			if got := strings.Join(Warnings(object), "\n"); got != c.warning {
				t.Errorf("warned %q, want %q", got, c.warning)
			}
			Resolve(object)
			if diff := cmp.Diff(podWith(t, c.want), object); diff != "" {
				t.Error(diff)
			}
			if remains := c.want == twoNames || c.want == fallback; In(object) != remains {
				t.Errorf("In is %v", !remains)
			}
		})
	}
}

func TestOnlyBuiltInKindsAreLookedInto(t *testing.T) {
	const template = "{template: {spec: {imagePullSecrets: [{name: s}, {name: s}]}}}"
	for text, want := range map[string]bool{
		"apiVersion: apps/v1\nkind: DaemonSet\nspec: " + template:                            true,
		"apiVersion: batch/v1\nkind: CronJob\nspec: {jobTemplate: {spec: " + template + "}}": true,
		"apiVersion: example.com/v1\nkind: Deployment\nspec: " + template:                    false,
		"apiVersion: apps/v1\nkind: Deployment":                                              false,
	} {
		if In(parse(t, text)) != want {
			t.Errorf("In is %v for %s", !want, text)
		}
	}
}

func TestRestoreKeepsTheEntriesOfOthers(t *testing.T) {
	wanted := podWith(t, twoNames)
	if diff := cmp.Diff(podWith(t, "ports: [{name: http, containerPort: 80}]"), Without(wanted)); diff != "" {
		t.Error(diff)
	}
	applied := podWith(t, "ports: [{name: http, containerPort: 80, protocol: TCP}, {containerPort: 9}]")
	Restore(applied, wanted)
	if diff := cmp.Diff(podWith(t, strings.Replace(twoNames, "]", ", {containerPort: 9}]", 1)), applied); diff != "" {
		t.Error(diff)
	}
}

func TestRestoreMendsOnlyWhatAMergeGetsWrong(t *testing.T) {
	const a, b, empty = "{name: A, value: a}", "{name: A, value: b}", "{name: A}"
	for name, c := range map[string]struct {
		merged, wanted string
		isMended       bool
	}{
		"as wanted":           {a + ", " + b, a + ", " + b, false},
		"in the wrong place":  {b + ", " + a, a + ", " + b, true},
		"not emptied":         {a + ", " + b, a + ", " + empty, true},
		"lost":                {"", a, true},
		"left twice":          {a + ", " + b, a, true},
		"changed by a policy": {b, a, false},
	} {
		merged, wanted := podWith(t, "env: ["+c.merged+"]"), podWith(t, "env: ["+c.wanted+"]")
		if Restore(merged, wanted) != c.isMended || c.isMended && !cmp.Equal(merged, wanted) {
			t.Errorf("%s: got %v", name, merged)
		}
	}
}
