package plan

import (
	"fmt"
	"testing"
)

func TestWhatATextPicks(t *testing.T) {
	planned, err := planOf(t, testsOnly, Settings{}, `defaults: {host: {command: [x]}}
verify: [{name: smoke}, {name: api, needs: [smoke]}, {name: api-v2, needs: [api]}, {name: db, matrix: {V: [a, b]}}]`)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"":      "[] and 0 left out",
		"api":   "[api] and 3 left out",
		"ap":    "[api api-v2] and 2 left out",
		"*-v?":  "[api-v2] and 2 left out",
		"db":    "[db@a db@b] and 3 left out",
		"@b":    "[db@b] and 4 left out",
		"smoek": `no test matches "smoek"; did you mean "smoke"?`,
		"[":     `no test matches "["`,
	} {
		pick, err := planned.Pick(text)
		got := fmt.Sprintf("%v and %d left out", pick.Named, len(pick.Others))
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
