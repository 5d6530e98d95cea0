package template

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/testkit/proptest"
)

var kubeletSyntax = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// asReceived is what a container gets, where USER is bob.
func asReceived(t rapid.TB, text, value string) string {
	var set Set
	if _, err := set.Planning(Vars{Known: map[string]string{"V": value}})(text); err != nil {
		t.Fatal(err)
	}
	escaped, err := set.ForKubelet()(text)
	if err != nil {
		t.Fatal(err)
	}
	return kubeletSyntax.ReplaceAllStringFunc(escaped, func(match string) string {
		switch match {
		case "$$":
			return "$"
		case "$(USER)":
			return "bob"
		}
		return match
	})
}

func TestWhatIsWrittenAroundAValueKeepsItsMeaning(t *testing.T) {
	for _, c := range []struct{ text, value, want string }{
		{`$(USER):{{.V}}:$$`, `pa$$-$(USER)`, `bob:pa$$-$(USER):$`},
		{`{{if .V}}$(USER){{end}}{{with .V}}{{.}}$${{end}}`, `$$`, `bob$$$`},
		{`{{define "u"}}$(USER){{end}}{{template "u"}}{{.V | upper}}`, `$(user)`, `bob$(USER)`},
		{`$({{.V}})`, `USER`, `bob`},
		{`${{.V}}`, `(USER)`, `$(USER)`},
		{`{{.V}}(USER)`, `$`, `$(USER)`},
		{`$(echo {{.V}})`, `$$`, `$(echo $$)`},
		{`$({{.V}}`, `USER)`, `$(USER)`},
	} {
		if got := asReceived(t, c.text, c.value); got != c.want {
			t.Errorf("%s with %s gave %s, want %s", c.text, c.value, got, c.want)
		}
	}
}

func TestAnyValueComesThroughAKubeletUnchanged(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`(\$|\(|\)|USER|é){0,8}`).Draw(t, "value")
		if got, want := asReceived(t, `$(USER)${{.V}}{{.V}}$$`, value), "bob$"+value+value+"$"; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
