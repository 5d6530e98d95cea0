package shell

import (
	"strings"
	"testing"
)

func TestArgsFor(t *testing.T) {
	for _, c := range []struct {
		line   []string
		want   string
		isRead bool
	}{
		{nil, "-x", true},
		{[]string{"pytest", "-c", "ci.ini"}, "-x", true},
		{[]string{"sh", "run.sh"}, "-x", true},
		{[]string{"/bin/sh", "-ec", `pytest "$@"`}, "/bin/sh -x", true},
		{[]string{"bash", "-c", `pytest "${1}"`, "name"}, "-x", true},
		{[]string{"sh", "-c", "pytest"}, "sh -x", false},
	} {
		if words, isRead := ArgsFor(c.line, []string{"-x"}); strings.Join(words, " ") != c.want || isRead != c.isRead {
			t.Errorf("%q: got %q and %v, want %q and %v", c.line, words, isRead, c.want, c.isRead)
		}
	}
}
