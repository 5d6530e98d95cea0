package podlog

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/internal/testkit/proptest"
)

type entry struct {
	at   time.Time
	text string
}

// serve formats a log file as the API does.
func serve(file []entry, since time.Time) string {
	var out strings.Builder
	for _, e := range file {
		if !e.at.Before(since) {
			out.WriteString(e.at.UTC().Format("2006-01-02T15:04:05.000000000Z07:00 ") + e.text)
		}
	}
	return out.String()
}

func recording() (*cursor, *[]string) {
	var got []string
	open := ""
	return &cursor{out: lines.New(func(text string, partial bool) {
		if open += text; !partial {
			got, open = append(got, open), ""
		}
	})}, &got
}

func TestEachLineOnceWhereverReadsAreCut(t *testing.T) {
	steps := []time.Duration{0, 0, time.Nanosecond, -time.Millisecond, 400 * time.Millisecond, 3 * time.Second}
	texts := []string{"same", "same", "", "other", "2020-01-01T00:00:00Z stamped", strings.Repeat("long", 9000)}
	proptest.Check(t, func(t *rapid.T) {
		var file []entry
		want := rapid.SliceOfN(rapid.SampledFrom(texts), 1, 20).Draw(t, "lines")
		at := time.Unix(1700000000, 0)
		for _, text := range want {
			at = at.Add(rapid.SampledFrom(steps).Draw(t, "step"))
			file = append(file, entry{at, text + "\n"})
		}
		if last := len(file) - 1; want[last] != "" && rapid.Bool().Draw(t, "no final newline") {
			file[last].text = want[last]
		}
		c, got := recording()
		for written := 0; written < len(file); {
			written = rapid.IntRange(written, len(file)).Draw(t, "written")
			stream := serve(file[:written], c.since())
			if p, _ := c.consume(strings.NewReader(stream[:rapid.IntRange(0, len(stream)).Draw(t, "cut")])); p.jumped {
				t.Fatal("a gap was announced where there is none")
			}
		}
		_, _ = c.consume(strings.NewReader(serve(file, c.since())))
		last, err := c.consume(strings.NewReader(serve(file, c.since())))
		if c.endOpenLine(); err != nil || last != (pass{caughtUp: true}) || !slices.Equal(*got, want) {
			t.Fatalf("got %.20q, and at last %+v, %v", *got, last, err)
		}
	})
}

func TestRotationBetweenReadsIsAJump(t *testing.T) {
	at := time.Unix(1700000000, 0)
	c, got := recording()
	_, _ = c.consume(strings.NewReader(serve([]entry{{at, "one\n"}, {at.Add(1), "two\n"}}, c.since())))
	empty, _ := c.consume(strings.NewReader(""))
	rotated, _ := c.consume(strings.NewReader(serve([]entry{{at.Add(3), "four\n"}}, c.since())))
	if empty.caughtUp || !rotated.jumped || !slices.Equal(*got, []string{"one", "two", "four"}) {
		t.Errorf("got %q, after %+v and %+v", *got, empty, rotated)
	}
}

func TestTheNodesOwnWordsAreNotOutput(t *testing.T) {
	c, got := recording()
	_, err := c.consume(strings.NewReader(serve([]entry{{time.Unix(1700000000, 0), "one\n"}}, time.Time{}) + "failed to create fsnotify watcher: too many open files"))
	if c.endOpenLine(); err == nil || !slices.Equal(*got, []string{"one"}) {
		t.Errorf("got %q, %v", *got, err)
	}
}

func TestANodeThatSendsNoTimestamps(t *testing.T) {
	c, got := recording()
	for _, stream := range []string{"a\na\n", "a\na\na\nb", "a\na\na\nbc"} {
		if _, err := c.consume(strings.NewReader(stream)); err != nil {
			t.Fatal(err)
		}
	}
	if c.endOpenLine(); !slices.Equal(*got, []string{"a", "a", "a", "bc"}) {
		t.Errorf("got %q", *got)
	}
}

func TestTheFinalEntryTellsACutFromTheEnd(t *testing.T) {
	at := time.Unix(1700000000, 0)
	c, _ := recording()
	if got := c.weigh(nil); got != reachedEnd {
		t.Errorf("an empty log: got %d", got)
	}
	_, _ = c.consume(strings.NewReader(serve([]entry{{at, "one\n"}, {at.Add(1), "the same\n"}}, time.Time{})))
	for final, want := range map[entry]evidence{
		{at.Add(1), "the same\n"}: reachedEnd,
		{at.Add(2), "the same\n"}: fellShort,
		{at.Add(2), "x\n"}:        fellShort,
		{at.Add(2), "same\n"}:     inconclusive, // the runtime stored the line in two entries
		{at.Add(1), "the s"}:      inconclusive,
	} {
		if got := c.weigh([]byte(serve([]entry{final}, time.Time{}))); got != want {
			t.Errorf("%q: got %d, want %d", final.text, got, want)
		}
	}
}
