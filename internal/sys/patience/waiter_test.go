package patience

import (
	"testing"
	"time"

	"github.com/verify/verify/pkg/result"
)

func TestPatience(t *testing.T) {
	blocker := func(code string, state result.State) *result.Diagnosis {
		return &result.Diagnosis{Code: code, Cause: code, State: state}
	}
	missing, pulling := blocker("secret-missing", result.MayHeal), blocker("image-pulling", result.Progressing)
	silent, queued := blocker("kubelet-silent", result.MayHeal), blocker("quota-queued", result.Progressing)
	const never = -1
	for name, c := range map[string]struct {
		at func(second int) *result.Diagnosis
		// busy says that other tests of the run are on the nodes.
		busy          bool
		givesUp, says int
	}{
		"hopeless":               {at: func(int) *result.Diagnosis { return blocker("x", result.Hopeless) }},
		"may heal":               {at: func(int) *result.Diagnosis { return missing }, givesUp: 10, says: 1},
		"progressing":            {at: func(int) *result.Diagnosis { return pulling }, givesUp: never, says: 1},
		"routine settles first":  {at: func(int) *result.Diagnosis { return silent }, givesUp: 15, says: 1},
		"routine, busy cluster":  {at: func(int) *result.Diagnosis { return silent }, busy: true, givesUp: never, says: 1},
		"progress only pauses":   {at: func(s int) *result.Diagnosis { return []*result.Diagnosis{missing, pulling}[s%2] }, givesUp: 20, says: 1},
		"running starts afresh":  {at: func(s int) *result.Diagnosis { return map[bool]*result.Diagnosis{true: missing}[s != 8] }, givesUp: 19, says: 2},
		"the controller's pause": {at: func(s int) *result.Diagnosis { return map[bool]*result.Diagnosis{true: queued, false: missing}[s < 20] }, givesUp: 50, says: 2},
	} {
		said, gaveUp := 0, never
		w := Waiter{Patience: 10 * time.Second, Sink: func(result.Event) { said++ }}
		for second := 0; second < 200 && gaveUp == never; second++ {
			if w.Check(time.Unix(int64(second), 0), c.at(second), c.busy) {
				gaveUp = second
			}
		}
		if gaveUp != c.givesUp || said != c.says {
			t.Errorf("%s: gave up at %d after %d notices, want %d and %d", name, gaveUp, said, c.givesUp, c.says)
		}
	}
}
