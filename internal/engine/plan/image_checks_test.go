package plan

import (
	"testing"

	"github.com/verify/verify/pkg/result"
)

func TestACheckKeepsBracesThatAreNotOurs(t *testing.T) {
	for _, test := range []struct {
		written, want string
		warns         bool
	}{
		{"echo {{.WORD}} {{.IMAGE}}", "echo word app:1", false},
		{"docker inspect -f {{.Id}} $IMAGE", "docker inspect -f {{.Id}} $IMAGE", true},
		{"docker inspect -f '{{json .Config}}' $IMAGE", "docker inspect -f '{{json .Config}}' $IMAGE", true},
	} {
		warned := false
		sink := func(event result.Event) { warned = warned || event.Kind == result.Warning }
		command, err := imageCheck{shellLine: test.written}.commandFor(t.Context(), "app:1", ".", map[string]string{"WORD": "word"}, sink)
		if err != nil {
			t.Fatal(err)
		}
		if got := command[len(command)-1]; got != test.want || warned != test.warns {
			t.Errorf("%s: got %q and warned %t, want %q and %t", test.written, got, warned, test.want, test.warns)
		}
	}
}
