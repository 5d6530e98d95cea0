package podlog

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/verify/verify/internal/sys/lines"
)

// cursor is how far a log has been read. It turns overlapping reads into each line once.
//
// Lines can repeat, share a timestamp, and step back in time between stdout and
// stderr. So the place is kept as an anchor, the first line with the newest
// timestamp, and the number of whole lines read from there on.
type cursor struct {
	out *lines.Writer

	anchor time.Time
	count  int
	// oldest is the earliest timestamp among those lines.
	oldest time.Time
	// last is the latest line, which out may hold only the start of.
	last lineMark
	// first is the timestamp of the log's first line.
	first time.Time
}

// since is the time from which a read must start to include the anchor. It is zero for the whole log.
func (c *cursor) since() time.Time {
	if c.oldest.IsZero() {
		return time.Time{}
	}
	return c.oldest.Truncate(time.Second).Add(-time.Second)
}

// pass is the outcome of one read.
type pass struct {
	// fresh counts the bytes not seen before.
	fresh int
	// caughtUp says that the read got at least as far as any before it.
	caughtUp bool
	// jumped says that it went on from a later place, so lines may have been missed.
	jumped bool
}

// nodeError is a failure that the kubelet appends to a log that it has begun to send.
type nodeError string

func (e nodeError) Error() string { return string(e) }

// consume reads a log with timestamps to its end, or to the first error.
func (c *cursor) consume(stream io.Reader) (pass, error) {
	r := reading{cursor: c, in: bufio.NewReaderSize(stream, 32<<10), anchored: c.count == 0}
	for {
		if err := r.line(); err != nil {
			r.caughtUp = r.anchored && r.repeats == 0 && (c.out.Open() == 0 || r.reachedOpen)
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return r.pass, err
		}
	}
}

type reading struct {
	*cursor
	pass
	in       *bufio.Reader
	anchored bool
	// repeats is how many more lines have been seen before.
	repeats int
	// at is the timestamp of the current line.
	at time.Time
	// reachedOpen says that the read got to the end of what out holds.
	reachedOpen bool
}

func (r *reading) line() error {
	chunk, err := r.in.ReadSlice('\n')
	if len(chunk) == 0 {
		return err
	}
	if at, text, stamped := cutTimestamp(chunk); stamped {
		r.at, chunk = at, text
	} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
		if len(bytes.Trim(chunk, "0123456789-T:.Z+")) == 0 {
			return err // cut inside a timestamp
		} else if r.isNotOutput(string(chunk)) {
			return nodeError(chunk)
		}
	}
	repeat := r.isRepeat()
	if !repeat && !r.at.Equal(r.last.at) {
		r.endOpenLine()
	}
	if !repeat && r.out.Open() == 0 {
		r.last = lineMark{at: r.at, ending: r.last.ending[:0]}
	}
	for skip := r.out.Open(); ; chunk, err = r.in.ReadSlice('\n') {
		if !repeat {
			skip = r.write(chunk, skip)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}
	if err == nil && !repeat {
		r.advance(r.at)
	}
	return err
}

// isNotOutput tells the kubelet's own words from the last line of a node that sends no timestamps.
func (r *reading) isNotOutput(text string) bool {
	return !r.first.IsZero() || strings.HasPrefix(text, "failed to ") || strings.HasPrefix(text, "unable to ")
}

func (r *reading) isRepeat() bool {
	later := r.at.After(r.anchor)
	if !r.anchored && (later || r.at.Equal(r.anchor)) {
		r.anchored, r.repeats = true, r.count
	}
	if later && r.repeats > 0 {
		r.repeats, r.jumped = 0, true
	}
	if r.repeats > 0 {
		r.repeats--
		return true
	}
	return !r.anchored
}

// write passes on a chunk of the current line, less the skip bytes that an earlier read passed on.
func (r *reading) write(chunk []byte, skip int) (stillToSkip int) {
	known := min(skip, len(bytes.TrimSuffix(chunk, []byte{'\n'})))
	if r.first.IsZero() {
		r.first = r.at
	}
	r.reachedOpen = known == skip
	r.last.extend(chunk[known:])
	r.fresh += len(chunk) - known
	_, _ = r.out.Write(chunk[known:])
	return skip - known
}

func (c *cursor) advance(at time.Time) {
	if at.After(c.anchor) {
		c.anchor, c.oldest, c.count = at, at, 0
	} else if at.Before(c.oldest) && !at.IsZero() {
		c.oldest = at
	}
	c.count++
}

// endOpenLine takes a line without a newline as whole, because nothing more will come of it.
func (c *cursor) endOpenLine() {
	if c.out.Open() > 0 {
		c.out.Flush()
		c.advance(c.last.at)
	}
}

func cutTimestamp(line []byte) (at time.Time, text []byte, ok bool) {
	end := bytes.IndexByte(line[:min(len(line), len(time.RFC3339Nano)+1)], ' ')
	if end < 0 || at.UnmarshalText(line[:end]) != nil {
		return time.Time{}, nil, false
	}
	return at, line[end+1:], true
}
