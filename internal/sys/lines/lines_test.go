package lines

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestLines(t *testing.T) {
	var got []string
	w := New(func(text string, _ bool) { got = append(got, text) })
	for _, b := range []byte("é\r\n\nbad \xff\xfe byte\nno end") {
		_, _ = w.Write([]byte{b})
	}
	w.Flush()
	w.Flush()
	want := []string{"é", "", "bad \ufffd byte", "no end"}
	if diff := cmp.Diff(want, got) + cmp.Diff(want, w.Tail()); diff != "" {
		t.Error(diff)
	}
}

func TestALongLineComesInWholeCharacters(t *testing.T) {
	line := strings.Repeat("€", MaxPiece)
	var joined strings.Builder
	ends := 0
	w := New(func(text string, partial bool) {
		if joined.WriteString(text); len(text) > MaxPiece || !utf8.ValidString(text) {
			t.Errorf("a piece of %d bytes", len(text))
		}
		if !partial {
			ends++
		}
	})
	_, _ = w.Write([]byte(line + "\n"))
	if tail := w.Tail(); joined.String() != line || ends != 1 || len(tail) != 1 || len(tail[0]) > 2*tailWidth {
		t.Errorf("got %d bytes in %d lines, and %d in the tail", joined.Len(), ends, len(tail))
	}
}
