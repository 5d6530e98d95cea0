package gotest

import (
	"strings"
	"testing"

	"github.com/verify/verify/pkg/result"
)

// FuzzTranscript wants a package that has failed to count as such, whatever its tests have printed.
func FuzzTranscript(f *testing.F) {
	f.Add(marker + "=== RUN   TestA\nout\n" + marker + "--- PASS: TestA (0.01s)\n" + marker + "=== NAME  \n" + marker + "PASS")
	f.Fuzz(func(t *testing.T, printed string) {
		var read transcript
		sink := read.reading(func(result.Event) {})
		for line := range strings.SplitSeq(marker+"=== PACKAGE p\n"+printed+"\n"+marker+"=== FAILED p: exit status 1", "\n") {
			sink(result.Event{Kind: result.Log, Source: "c", Text: line})
		}
		if counts := read.cases().Counts; counts.Failed+counts.Errors == 0 {
			t.Errorf("got %s", counts)
		}
	})
}
