package envfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/internal/source/textfile"
)

func parse(t *testing.T, text string) ([]Var, error) {
	t.Helper()
	file, err := textfile.ReadFrom("f", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return Parse(file)
}

func TestValues(t *testing.T) {
	for line, want := range map[string]string{
		"V=plain":                  "plain",
		"  export V = spaced out ": "spaced out",
		"V=a=b==":                  "a=b==",
		"V: yaml style":            "yaml style",
		"V=":                       "",
		"V= # only a comment":      "",
		"V=x # comment":            "x",
		"V=#fff":                   "#fff",
		`V=C:\new\table`:           `C:\new\table`,
		`V="a # b" # comment`:      "a # b",
		`V="say \"hi\"\nbye"`:      "say \"hi\"\nbye",
		"V=\"two\r\nlines\"":       "two\nlines",
		`V='$FIRST \n "x"'`:        `$FIRST \n "x"`,
		"V=${FIRST}/$FIRST":        "1/1",
		`V=\$FIRST`:                "$FIRST",
		"V=pa$SWORD$$":             "pa$SWORD$$",
		"V=it's":                   "it's",
	} {
		got, err := parse(t, "\ufeff# comment\r\n\r\nFIRST=1\r\n"+line+"\r\nLAST=2")
		if diff := cmp.Diff([]Var{{"FIRST", "1"}, {"V", want}, {"LAST", "2"}}, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", line, err, diff)
		}
	}
}

func TestProblemsArePlacedButNotQuoted(t *testing.T) {
	_, err := parse(t, "A=1\n  hunter2\nB='x' y\nC=${NOPE}\nD=\"open\n")
	for _, want := range []string{"f:2:3: expected NAME=VALUE", "f:3:1: the value of B has text after", "f:4:1: the value of C uses ${NOPE}", "f:5:1: the value of D has no closing quote"} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %q in:\n%v", want, err)
		}
	}
}

func TestFlag(t *testing.T) {
	if got, err := ParseFlag("A=b=c,d"); err != nil || got != (Var{"A", "b=c,d"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{"A", "=b", "A B=c"} {
		if _, err := ParseFlag(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
