package shells

import (
	"io"
	"strings"
	"testing"

	"github.com/verify/verify/internal/output/mask"
)

func TestASecretIsHiddenAcrossWrites(t *testing.T) {
	var out strings.Builder
	w := &lineWriter{out: mask.New("hunter2-hunter2").Writer(&out)}
	for _, piece := range []string{"a\r\n\xffhunt", "er2-hunter2\nhunter2", "-hunter2"} {
		_, _ = io.WriteString(w, piece)
	}
	if err := w.close(); err != nil || out.String() != "a\r\n\xff***\n***" {
		t.Errorf("got %q and %v", out.String(), err)
	}
}

func TestTheScreenIsLeftFitForTheConsole(t *testing.T) {
	for written, want := range map[string]struct{ isReset, leavesAlternate bool }{
		"exit\r\n":                             {false, false},
		"/ # ":                                 {true, false}, //nolint:gocritic // a prompt ends with a space
		enterAlternate + "text\n":              {true, true},
		enterAlternate + leaveAlternate + "\n": {false, false},
	} {
		var out strings.Builder
		s := &screen{out: &out}
		_, _ = io.WriteString(s, written)
		s.close()
		_, _ = io.WriteString(s, "too late")

		added := strings.TrimPrefix(out.String(), written)
		isReset, leavesAlternate := added != "", strings.Contains(added, leaveAlternate)
		if isReset != want.isReset || leavesAlternate != want.leavesAlternate || strings.Contains(added, "late") {
			t.Errorf("%q was followed by %q", written, added)
		}
	}
}
