package config_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/pkg/config"
)

func TestWhichSpellingOfAHelmValueWins(t *testing.T) {
	add := func(path, value string) string {
		return "{op: add, path: '/deploy/helm/releases/0/setValues/" + path + "', value: " + value + "}, "
	}
	edit := func(op, path string) string {
		return "{op: " + op + ", path: '/deploy/helm/releases/name=r/setValues/" + path + "', value: 1.10}, "
	}
	for name, c := range map[string]struct {
		values, patches string
		want            config.Values
	}{
		"the later, dotted":          {"{db: {host: a}, db.host: b}", "", config.Values{"db.host": "b"}},
		"the later, nested":          {"{db.host: a, db: {host: b}}", "", config.Values{"db.host": "b"}},
		"a dotted replacement":       {"{db: {host: a}}", edit("replace", "db.host"), config.Values{"db.host": "1.10"}},
		"a replaced item":            {"{a: {l: [{b: c}]}}", edit("replace", "a.l[0].b"), config.Values{"a.l[0].b": "1.10"}},
		"a name with a slash":        {"{a: {b/c: d}}", edit("replace", "a.b~1c"), config.Values{"a.b/c": "1.10"}},
		"both spellings removed":     {"{db: {host: a, port: 01}, db.host: b}", edit("remove", "db.host"), config.Values{"db.port": "01"}},
		"a dotted patch":             {"{db: {host: base}}", add("db.host", "won"), config.Values{"db.host": "won"}},
		"a nested patch":             {"{db.host: base}", add("db", "{host: won}"), config.Values{"db.host": "won"}},
		"a patch in an earlier map":  {"{db: {}, db.host: base}", add("db/host", "won"), config.Values{"db.host": "won"}},
		"the later of two patches":   {"{db: {}}", add("db.host", "first") + add("db/host", "won"), config.Values{"db.host": "won"}},
		"a patch of a list's item":   {"{l: [a, null, 3]}", add("l[0]", "won"), config.Values{"l[0]": "won", "l[1]": "null", "l[2]": "3"}},
		"a patch before its sibling": {"{db: {a: base}}", add("db.a", "won") + add("db/b", "x"), config.Values{"db.a": "won", "db.b": "x"}},
	} {
		t.Run(name, func(t *testing.T) {
			text := "apiVersion: verify/v1\ndeploy: {helm: {releases: [{name: r, chartPath: c, setValues: " + c.values + "}]}}\n" +
				"profiles: [{name: p, patches: [" + c.patches + "]}]"
			// Go's order of a map changes from one pass to the next.
			for range 50 {
				pipeline, err := config.Load(t.Context(), config.Options{File: "-", Stdin: strings.NewReader(text), Profiles: []string{"p"}})
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(c.want, pipeline.Modules[0].Releases()[0].SetValues); diff != "" {
					t.Fatal(diff)
				}
			}
		})
	}
}

func TestFlagsChooseTheNamespaceAndContext(t *testing.T) {
	const release = "releases: [{name: r, chartPath: c}]"
	for stanza, want := range map[string]string{
		"deploy: {helm: {" + release + ", flags: {global: [--kube-context=c], install: [-n, shop]}}}":      "shop c",
		"manifests: {helm: {" + release + ", flags: {template: [--namespace=shop]}}}":                      "shop ",
		"deploy: {helm: {releases: [{name: r, namespace: own}], flags: {global: [--namespace, shop]}}}":    "own ",
		"deploy: {kubeContext: a, kubectl: {defaultNamespace: b, flags: {apply: [--context=c, -n=shop]}}}": "shop c",
	} {
		pipeline, err := config.Load(t.Context(), config.Options{File: "-", Stdin: strings.NewReader("apiVersion: verify/v1\n" + stanza)})
		if err != nil {
			t.Fatal(err)
		}
		namespace, err := pipeline.Namespace()
		if got := namespace + " " + pipeline.KubeContext; err != nil || got != want {
			t.Errorf("%s gives %q and %v, want %q", stanza, got, err, want)
		}
	}
}
