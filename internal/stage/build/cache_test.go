package build

import (
	"testing"

	"github.com/verify/verify/internal/stage/build/builder"
)

func TestOnlyABuildOfSteadyInputsIsRemembered(t *testing.T) {
	on := func(identity string, pulledAs ...string) []builder.Base {
		return []builder.Base{{Identity: identity, PulledAs: pulledAs}}
	}
	before := reading{sources: "s", times: "t", bases: on("digest")}
	for name, c := range map[string]struct {
		after reading
		want  bool
	}{
		"nothing happened":           {before, true},
		"the base was pulled":        {reading{sources: "s", times: "t", bases: on("id", "digest")}, true},
		"a newer base was pulled":    {reading{sources: "s", times: "t", bases: on("id", "newer")}, false},
		"the base moved":             {reading{sources: "s", times: "t", bases: on("newer")}, false},
		"a file was saved":           {reading{sources: "other", times: "t", bases: on("digest")}, false},
		"a file was saved, and back": {reading{sources: "s", times: "later", bases: on("digest")}, false},
	} {
		if got := isUnchanged(before, c.after); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
