// Package console prints a run for people: the tests' lines and the summary on
// stdout, progress and warnings on stderr.
package console

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/verify/verify/pkg/result"
)

// Console never blocks its callers on a slow reader.
type Console struct {
	out, err *spool

	mu sync.Mutex
	// open is the source whose line on stdout has no end yet.
	open *source
	// explained holds the causes whose evidence and fix have been shown.
	explained map[string]bool
	existing  map[string]result.Resource
}

type source struct{ task, label, instance string }

// New makes a Console, which must be closed. broken is told if stdout cannot be written.
func New(stdout, stderr io.Writer, broken func(error)) *Console {
	c := &Console{out: newSpool(stdout, broken), explained: map[string]bool{}, existing: map[string]result.Resource{}}
	// One queue keeps the order of both where they go to the same place.
	if c.err = c.out; !sameFile(stdout, stderr) {
		c.err = newSpool(stderr, func(error) {})
	}
	return c
}

func sameFile(a, b io.Writer) bool {
	stat := func(w io.Writer) os.FileInfo {
		if file, ok := w.(*os.File); ok {
			info, _ := file.Stat() // nil is the same as no file
			return info
		}
		return nil
	}
	return os.SameFile(stat(a), stat(b))
}

// Close waits until all is written or, once hurry is closed, until the reader stops taking it.
func (c *Console) Close(hurry <-chan struct{}) {
	c.out.close(hurry)
	c.err.close(hurry)
}

// Write puts diagnostic output on stderr, in its place among the rest.
func (c *Console) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.toStderr(string(data))
	return len(data), nil
}

// Event prints one event. It is a result.Sink.
func (c *Console) Event(e result.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e.Kind {
	case result.Log:
		c.logLine(e)
	case result.Progress:
		c.note(e.Task, e.Text)
	case result.Warning:
		c.note(e.Task, "warning: "+e.Text)
	case result.Blocked:
		c.blocked(e.Task, e.Diagnosis)
	case result.TaskEnded:
		if worthListing(*e.Result) {
			c.note(e.Task, ending(e.Result))
		}
	case result.Creating:
		c.existing[e.Resource.String()] = *e.Resource
	case result.Created:
		c.note(e.Task, "created "+e.Resource.Kind+" "+e.Resource.Name)
	case result.Released:
		delete(c.existing, e.Resource.String())
	default:
	}
}

func (c *Console) logLine(e result.Event) {
	from := source{e.Task, e.Source, e.Instance}
	var prefix, end string
	if c.open == nil || *c.open != from {
		c.endOpenLine()
		if prefix = "[" + e.Source + "] "; e.Instance != "" {
			prefix = "[" + e.Source + "#" + e.Instance + "] "
		}
	}
	if c.open = nil; e.Partial {
		c.open = new(from)
	} else {
		end = "\n"
	}
	_, _ = io.WriteString(c.out, prefix+e.Text+end)
}

func (c *Console) endOpenLine() {
	if c.open != nil {
		c.open = nil
		_, _ = io.WriteString(c.out, "\n")
	}
}

func (c *Console) toStderr(text string) {
	if c.err == c.out {
		c.endOpenLine()
	}
	_, _ = io.WriteString(c.err, text)
}

func (c *Console) note(task, text string) { c.toStderr(cmp.Or(task, "verify") + ": " + text + "\n") }

func (c *Console) blocked(task string, d *result.Diagnosis) {
	var b strings.Builder
	b.WriteString("waiting: " + d.Cause)
	if !c.explained[d.Cause] {
		c.explained[d.Cause] = true
		for _, line := range d.Evidence {
			b.WriteString("\n    " + line)
		}
		if d.State != result.Progressing && d.Fix != "" {
			b.WriteString("\n    fix: " + d.Fix)
		}
	}
	c.note(task, b.String())
}

func ending(task *result.Task) string {
	text := string(task.Outcome)
	if task.Flaky {
		text += " (flaky)"
	}
	if !task.Started.IsZero() {
		text += " after " + clock(task.Duration)
	}
	if task.Diagnosis != nil {
		text += ": " + task.Diagnosis.Cause
	}
	return text
}

// Remaining describes what the run may have created and has not removed.
func (c *Console) Remaining() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.existing) == 0 {
		return "Nothing remains.\n"
	}
	var b strings.Builder
	b.WriteString("These may remain:\n")
	for _, name := range slices.Sorted(maps.Keys(c.existing)) {
		fmt.Fprintf(&b, "  %s\n    remove: %s\n", name, c.existing[name].Remove)
	}
	return b.String()
}
