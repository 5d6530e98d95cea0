package hold

import (
	"regexp"
	"strconv"
	"sync"

	"github.com/verify/verify/pkg/result"
)

// held is a container whose wrapper is waiting.
type held struct {
	// source is that of its lines.
	source string
	// code is the test's exit code, and pid the wrapper's.
	code, pid int
}

// listener takes the wrapper's lines out of an attempt's events, and notes how far the attempt has got.
type listener struct {
	pattern *regexp.Regexp
	next    result.Sink
	// onHeld is called once for each container. It must not block.
	onHeld func(held)
	// begun is closed once the timeout counts, and finishing once the test is over.
	begun, finishing chan struct{}
	begin, finish    func()

	mu       sync.Mutex
	markers  map[string]int
	progress progress
}

// progress is what the events have said so far.
type progress struct {
	hasStarted bool
	// isUnrunnable says that the wrapper lacks the test's program, or sleep.
	isUnrunnable bool
	blocker      *result.Diagnosis
}

func newListener(marker string, next result.Sink, onHeld func(held)) *listener {
	l := &listener{
		// The marker follows the test's last line at once if that has no end.
		pattern: regexp.MustCompile(regexp.QuoteMeta(marker) + ` (?:(\d{1,3}) (\d{1,9})|unrunnable)$`),
		next:    next, onHeld: onHeld, begun: make(chan struct{}), finishing: make(chan struct{}), markers: map[string]int{},
	}
	l.begin = sync.OnceFunc(func() { close(l.begun) })
	l.finish = sync.OnceFunc(func() { close(l.finishing) })
	return l
}

func (l *listener) event(event result.Event) {
	if event.Kind != result.Log {
		l.noteProgress(event)
		l.next(event)
		return
	}
	match := l.pattern.FindStringSubmatch(event.Text)
	if match == nil {
		l.next(event)
		return
	}
	event.Text = l.pattern.ReplaceAllString(event.Text, "")
	if event.Text != "" {
		l.next(event)
	}
	l.noteMarker(event.Source, match[1], match[2])
}

func (l *listener) noteMarker(source, code, pid string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if code == "" {
		l.progress.isUnrunnable = true
		return
	}
	const streams = 2
	l.markers[source]++
	if l.markers[source] != streams {
		return
	}
	container := held{source: source}
	// The pattern lets only short numbers through.
	container.code, _ = strconv.Atoi(code)
	container.pid, _ = strconv.Atoi(pid)
	l.onHeld(container)
}

func (l *listener) noteProgress(event result.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if event.Kind == result.Blocked {
		l.progress.blocker = event.Diagnosis
	}
	if event.Kind != result.PhaseEntered || event.Phase == result.Queued {
		return
	}
	l.begin()
	switch event.Phase {
	case result.Running:
		l.progress.hasStarted, l.progress.blocker = true, nil
	case result.Finishing:
		l.finish()
	default:
	}
}

func (l *listener) soFar() progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.progress
}

func (l *listener) withoutMarkers(lines []string) []string {
	var kept []string
	for _, line := range lines {
		rest := l.pattern.ReplaceAllString(line, "")
		if rest != "" || rest == line {
			kept = append(kept, rest)
		}
	}
	return kept
}
