package template

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestUses(t *testing.T) {
	for text, want := range map[string]Uses{
		`{{.B}}{{.A | upper}}{{.B}}`:                        {Names: []string{"A", "B"}},
		`{{index (splitList ":" .A) 1}}`:                    {Names: []string{"A"}},
		`{{if .A}}{{.B}}{{else}}{{.C}}{{end}}`:              {Names: []string{"A", "B", "C"}},
		`{{with .A}}{{.}}{{$.B}}{{end}}`:                    {Names: []string{"A", "B"}},
		`{{range splitList "," .A}}{{.}}{{end}}`:            {Names: []string{"A"}},
		`{{env "A"}}{{index . "B"}}{{expandenv "$C ${D}"}}`: {Names: []string{"A", "B", "C", "D"}},
		`{{define "x"}}{{env "A"}}{{end}}{{template "x"}}`:  {Names: []string{"A"}},
		`{{(semver .A).Major}}`:                             {Names: []string{"A"}},
		`{{cmd "echo" .A}}`:                                 {Names: []string{"A"}, Commands: true},
		`{{env .A}}`:                                        {Names: []string{"A"}, Any: true},
		`{{"$A" | expandenv}}`:                              {Any: true},
		`{{toJson .}}`:                                      {Any: true},
		`{{$all := $}}{{$all.A}}`:                           {Any: true},
		`the word .IMAGE {{"and .A"}}`:                      {},
	} {
		parsed, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, parsed.Uses()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func expandAll(t *testing.T, expand Expander, texts ...string) []string {
	t.Helper()
	values := make([]string, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = expand(text); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	return values
}

func TestATemplateWaitsForItsVariables(t *testing.T) {
	const port = `{{index (splitList ":" .ADDRESS) 1}}`
	var set Set
	// The environment's value must not stand in for the one that a step will give.
	known := map[string]string{"A": "a", "ADDRESS": "from the environment"}
	planned := expandAll(t, set.Planning(Vars{Known: known, Late: []string{"ADDRESS"}}), "{{.A}}", port)
	if diff := cmp.Diff([]string{"a", port}, planned); diff != "" || set.Deferred() != 1 {
		t.Errorf("%d deferred, and planned (-want +got):\n%s", set.Deferred(), diff)
	}
	for address, want := range map[string]string{"db:5432": "5432", "db:1": "1"} {
		got := expandAll(t, set.Running(map[string]string{"A": "a", "ADDRESS": address}, nil), "{{.A}}", port)
		if got[1] != want {
			t.Errorf("with %s, the port is %q", address, got[1])
		}
	}
}

func TestEachTemplateIsEvaluatedOnce(t *testing.T) {
	texts := []string{"{{uuidv4}}", "{{uuidv4}}", "{{.LATE}}{{uuidv4}}"}
	var set Set
	planned := expandAll(t, set.Planning(Vars{Late: []string{"LATE"}}), texts...)
	first := expandAll(t, set.Running(map[string]string{"LATE": "x"}, nil), texts...)
	second := expandAll(t, set.Running(map[string]string{"LATE": "x"}, nil), texts...)
	if planned[0] == planned[1] || !cmp.Equal(planned[:2], first[:2]) || !cmp.Equal(first, second) {
		t.Errorf("planned %q, then %q, then %q", planned, first, second)
	}
}

func TestPlanningChecksWhatItDefers(t *testing.T) {
	for text, want := range map[string]string{
		"{{.LATE}}{{.TYPO}}":              "variable TYPO is not set",
		"{{.LATE | nonsense}}":            "invalid template",
		`{{.LATE}}{{default "" .OTHER}}`:  "",
		"{{if .LATE}}{{.OTHER}}{{end}}":   "",
		"{{and .LATE .OTHER}}":            "",
		`{{cmd "no-such-command" .LATE}}`: "",
	} {
		_, err := new(Set).Planning(Vars{Late: []string{"LATE"}})(text)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestSourcesHoldOnlyTheVariablesThatAreRead(t *testing.T) {
	sources := func(text string, known map[string]string) []string {
		var set Set
		expandAll(t, set.Planning(Vars{Known: known}), text)
		return set.Sources()
	}
	before := map[string]string{"A": "1", "B": "1"}
	after := map[string]string{"A": "1", "B": "2"}
	for text, differs := range map[string]bool{"{{.A}}": false, "{{uuidv4}}": false, "{{.B}}": true, "{{toJson .}}": true} {
		if cmp.Equal(sources(text, before), sources(text, after)) == differs {
			t.Errorf("%s: the sources should differ: %v", text, differs)
		}
	}
}
