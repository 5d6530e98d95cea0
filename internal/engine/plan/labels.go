package plan

import (
	"slices"

	"github.com/verify/verify/pkg/result"
)

// labels names the source of each log line: by its container, as Skaffold does, but by its test where
// several have a container of that name. It counts the tests that have each source.
type labels map[string]int

func (users labels) add(sources []string) {
	for _, source := range sources {
		users[source]++
	}
}

// wrap labels the lines of a test that has those sources of its own.
func (users labels) wrap(test string, own []string, sink result.Sink) result.Sink {
	return func(event result.Event) {
		if event.Kind == result.Log {
			event.Source = users.label(test, own, event.Source)
		}
		sink(event)
	}
}

func (users labels) label(test string, own []string, source string) string {
	isOwn := slices.Contains(own, source)
	switch {
	case isOwn && users[source] == 1:
		return source
	case isOwn && len(own) == 1:
		return test
	}
	return test + "/" + source
}
