// Package lines cuts a process's output into lines of valid UTF-8, in bounded memory.
package lines

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/verify/verify/pkg/result"
)

const (
	// MaxPiece is the most of one line that is held. A longer line is passed on in pieces.
	MaxPiece = 1 << 20

	tailLines = 10
	tailWidth = 400
)

// Emit receives a line without its end, or a piece of one that the next call continues.
type Emit func(text string, partial bool)

// Writer passes what is written to it on to an Emit, and remembers the last lines.
type Writer struct {
	emit Emit
	held []byte
	// sent is how many bytes of the open line have been passed on.
	sent int
	// tail is shared with twins.
	tail *[]string
}

// New makes a Writer.
func New(emit Emit) *Writer { return &Writer{emit: emit, tail: new([]string)} }

// ToSink makes a Writer that sends Log events from that source.
func ToSink(source string, sink result.Sink) *Writer {
	return New(func(text string, partial bool) {
		sink(result.Event{Kind: result.Log, Source: source, Text: text, Partial: partial})
	})
}

// Twin is a Writer for another stream of the same process, written by the same goroutine.
func (w *Writer) Twin() *Writer { return &Writer{emit: w.emit, tail: w.tail} }

// Write never fails.
func (w *Writer) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		text, after, complete := bytes.Cut(rest, []byte{'\n'})
		w.held, rest = append(w.held, text...), after
		for len(w.held) > MaxPiece {
			cut := MaxPiece
			for cut > MaxPiece-utf8.UTFMax && !utf8.RuneStart(w.held[cut]) {
				cut--
			}
			w.send(w.held[:cut], true)
			w.held, w.sent = w.held[:copy(w.held, w.held[cut:])], w.sent+cut
		}
		if complete {
			w.endLine()
		}
	}
	return len(data), nil
}

// Open is how many bytes of a line without an end have been written.
func (w *Writer) Open() int { return w.sent + len(w.held) }

// Flush ends an open line.
func (w *Writer) Flush() {
	if w.Open() > 0 {
		w.endLine()
	}
}

// Tail is the last lines, shortened.
func (w *Writer) Tail() []string { return slices.Clone(*w.tail) }

func (w *Writer) endLine() {
	w.send(bytes.TrimSuffix(w.held, []byte{'\r'}), false)
	w.held, w.sent = w.held[:0], 0
}

func (w *Writer) send(raw []byte, partial bool) {
	text := strings.ToValidUTF8(string(raw), "\ufffd")
	if w.sent == 0 {
		w.remember(text)
	}
	w.emit(text, partial)
}

func (w *Writer) remember(line string) {
	if len(*w.tail) == tailLines {
		*w.tail = slices.Delete(*w.tail, 0, 1)
	}
	*w.tail = append(*w.tail, Shorten(line, tailWidth))
}

// Shorten keeps at most that many bytes. It marks the cut, by which half a secret can still be masked.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
