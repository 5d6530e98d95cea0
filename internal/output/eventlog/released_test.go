package eventlog

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/verify/verify/pkg/result"
)

func TestReleasedEventsSurviveARoundTrip(t *testing.T) {
	sample, err := os.ReadFile("testdata/released/events.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	counts := map[result.Kind]int{}
	for line := range strings.Lines(string(sample)) {
		var event result.Event
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		counts[event.Kind]++
		encoded := Line(event)
		if !reflect.DeepEqual(fieldsOf(t, encoded), fieldsOf(t, []byte(line))) {
			t.Errorf("the event\n%sbecame\n%s", line, encoded)
		}
	}

	want := map[result.Kind]int{
		result.RunStarted: 1, result.RunEnded: 1, result.TaskStarted: 8, result.TaskEnded: 9, result.AttemptEnded: 10,
		result.PhaseEntered: 26, result.Log: 3, result.Progress: 15, result.Blocked: 1,
		result.Creating: 8, result.Created: 4, result.Released: 4,
	}
	if !reflect.DeepEqual(counts, want) {
		t.Errorf("got these kinds of event: %v, want %v", counts, want)
	}
}

func fieldsOf(t *testing.T, encoded []byte) (fields map[string]any) {
	t.Helper()
	if err := json.Unmarshal(encoded, &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}
