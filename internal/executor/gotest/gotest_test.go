package gotest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/pkg/result"
)

func TestReadFlags(t *testing.T) {
	for words, want := range map[string]string{
		"-run Cart -short -v":         "{[] [-test.run=Cart -test.short]}",
		"--count=2 -test.timeout 1m":  "{[] [-test.count=2 -test.timeout=1m]}",
		"-ldflags -s -cover":          "{[-ldflags=-s -cover] []}",
		"-args -address db:5432 race": "{[] [-address db:5432 race]}",
		"-run":                        "-run needs a value",
		"-race":                       "-race needs cgo, and the tests are compiled without it",
		"-list .":                     "-list runs no test",
	} {
		flags, err := ReadFlags(strings.Fields(words))
		got := fmt.Sprint(flags)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

// casesIn takes ^ for the marker. A line that begins with db: is a service's.
func casesIn(lines ...string) (described []string) {
	var output transcript
	sink := output.reading(func(result.Event) {})
	for _, line := range lines {
		text, isOfService := strings.CutPrefix(strings.ReplaceAll(line, "^", marker), "db:")
		sink(result.Event{Kind: result.Log, Source: fmt.Sprint(isOfService), Text: text})
	}
	for _, c := range output.cases().Printed {
		described = append(described, strings.TrimSpace(fmt.Sprintf("%s %s %s", c, c.Outcome, c.Message)))
	}
	return described
}

func TestCasesInTheOutput(t *testing.T) {
	for name, c := range map[string]struct{ lines, want []string }{
		"each line goes to the test that is speaking": {
			[]string{
				"^=== PACKAGE p", "^=== RUN   TestA", "^=== PAUSE TestA", "^=== RUN   TestB", "    b.go:1: slow", "db:noise",
				"^=== CONT  TestA", "    a.go:1: wrong", "^--- FAIL: TestA (0.00s)", "^--- SKIP: TestB (0.00s)", "^=== FAILED p: exit status 1",
			},
			[]string{"p › TestA failed a.go:1: wrong", "p › TestB skipped b.go:1: slow"},
		},
		"a test cannot print its own pass": {
			[]string{"^=== PACKAGE p", "^=== RUN   TestA", "--- PASS: TestA (0.00s)"},
			[]string{"p › TestA error --- PASS: TestA (0.00s)"},
		},
		"an unfinished line hides no verdict": {
			[]string{"^=== PACKAGE p", "^=== RUN   TestA", "half^--- FAIL: TestA (0.00s)"},
			[]string{"p › TestA failed half"},
		},
		"a package leaves before its tests, and another has none that match": {
			[]string{"^=== PACKAGE p", "no database", "^=== PACKAGE q", "^PASS"},
			[]string{"p › (package) skipped no database"},
		},
		"a package fails outside its tests": {
			[]string{
				"^=== PACKAGE p", "no database", "^=== FAILED p: exit status 1",
				"^=== PACKAGE q", "^=== RUN   TestA", "^--- PASS: TestA (1.00s)",
			},
			[]string{"p › (package) error no database\np: exit status 1", "q › TestA passed"},
		},
	} {
		if diff := cmp.Diff(c.want, casesIn(c.lines...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
