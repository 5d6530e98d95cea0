// Package console prints a run for people: the tests' lines and the summary on
// stdout, progress and warnings on stderr.
package console

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/verify/verify/internal/output/ci"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

// Options say what is printed.
type Options struct {
	// JSON gives stdout to the events, and moves the summary to stderr.
	JSON bool
	Logs Logs
	// Getenv, if set, tells of the CI system and the terminal.
	Getenv func(string) string
}

// Console never blocks its callers on a slow reader.
type Console struct {
	options  Options
	host     ci.Host
	out, err *spool
	filter   filter
	board    board
	// screen is nil unless both streams go to one terminal.
	screen  *screen
	palette palette
	release func()
	broken  func(error)
	// colourless takes the colours out of the tests' own lines too.
	colourless bool

	mu sync.Mutex
	// open is the source whose line on stdout has no end yet.
	open *source
	// explained holds the causes whose evidence and fix have been shown.
	explained map[string]bool
	existing  map[string]result.Resource
	// pulse is closed to stop the ticking.
	pulse       chan struct{}
	lastPrinted time.Time
	// retractPass is set once a step summary says that the run passed.
	retractPass func()
}

type source struct{ task, label string }

// New makes a Console, which must be closed. broken is told if stdout cannot be written,
// and of a *safe.Panic in any of the console's goroutines.
func New(stdout, stderr io.Writer, options Options, broken func(error)) *Console {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	c := &Console{options: options, host: ci.Detect(options.Getenv), explained: map[string]bool{}, existing: map[string]result.Resource{}}
	c.filter = filter{logs: options.Logs, next: c.print, held: map[attemptKey]*heldLines{}}
	c.broken = broken
	c.colourless = options.Getenv("NO_COLOR") != ""
	together := sameFile(stdout, stderr)
	if size := sizeOf(stdout); size != nil && together && !options.JSON && options.Getenv("TERM") != "dumb" && options.Getenv("CI") == "" {
		c.palette = palette(!c.colourless)
		c.screen = &screen{out: stdout, size: size, block: func(width, height int) []string { return c.board.block(width, height, c.palette) }}
		stdout = c.screen
		c.release = onSuspend(func(suspend func()) {
			c.guard(func() { c.screen.aside(suspend) })
		})
	}
	c.out = newSpool(stdout, broken)
	// One queue keeps the order of both where they go to the same place.
	c.err = c.out
	if !together {
		c.err = newSpool(stderr, func(err error) {
			// A run can do without stderr, but a bug has to be heard of.
			if safe.As(err) != nil {
				broken(err)
			}
		})
	}
	return c
}

// guard runs work of one of the console's own goroutines.
func (c *Console) guard(work func()) {
	if p := safe.Catch(work); p != nil {
		c.broken(p)
	}
}

func (c *Console) look() look {
	l := look{palette: c.palette}
	if c.screen != nil {
		l.width, _ = c.screen.size()
	}
	return l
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
	c.filter.close()
	c.out.close(hurry)
	c.err.close(hurry)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopPulse()
	if c.release != nil {
		c.release()
	}
}

// Abandon takes the live view off the terminal, ahead of what is still queued.
func (c *Console) Abandon() {
	if c.screen != nil {
		c.screen.retire()
	}
}

// Write puts diagnostic output on stderr, in its place among the rest.
func (c *Console) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.toStderr(string(data))
	return len(data), nil
}

// Event prints one event. It is a result.Sink.
func (c *Console) Event(e result.Event) { c.filter.event(e) }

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
