package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/verify/verify/pkg/result"
)

// Logs says whose lines are printed.
type Logs string

// The choices. The zero value means AllLogs.
const (
	AllLogs Logs = "all"
	// FailedLogs prints an attempt's lines together, once it has not passed.
	FailedLogs Logs = "failed"
	NoLogs     Logs = "none"
)

// heldInMemory is how much of one attempt's output waits in memory. The rest waits in a temporary file.
const heldInMemory = 16 << 10

type attemptKey struct{ task, try string }

// filter passes on the events that Logs lets through.
type filter struct {
	logs Logs
	next result.Sink

	mu   sync.Mutex
	held map[attemptKey]*heldLines
}

func (f *filter) event(e result.Event) {
	switch {
	case e.Kind == result.Attachment, f.logs == NoLogs && (e.Kind == result.Log || e.Kind == result.ApplicationLog):
	case f.logs == FailedLogs && (e.Kind == result.Log || e.Kind == result.AttemptEnded):
		f.hold(e)
	default:
		f.next(e)
	}
}

func (f *filter) hold(e result.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := attemptKey{e.Task, e.Label()}
	if f.held[key] == nil {
		f.held[key] = &heldLines{}
	}
	held := f.held[key]
	if e.Kind == result.Log {
		held.add(e)
		return
	}
	// One that a signal cancels may be the one that hangs.
	if e.Ended.Outcome.Bad() || e.Ended.Outcome == result.Cancelled && e.Ended.Diagnosis == nil {
		f.replay(held, e)
	}
	held.drop()
	delete(f.held, key)
	f.next(e)
}

func (f *filter) replay(held *heldLines, about result.Event) {
	if err := held.replay(f.next); err != nil {
		text := "lines of its output are missing here: " + err.Error()
		f.next(result.Event{Kind: result.Warning, Task: about.Task, Try: about.Try, Text: text})
	}
}

func (f *filter) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, held := range f.held {
		held.drop()
	}
}

// heldLines is the file's events, and then those in memory.
type heldLines struct {
	file   *os.File
	memory bytes.Buffer
	err    error
}

func (h *heldLines) add(e result.Event) {
	_ = json.NewEncoder(&h.memory).Encode(e) // plain data
	if h.memory.Len() < heldInMemory {
		return
	}
	if h.file == nil && h.err == nil {
		h.file, h.err = scratchFile()
	}
	if h.err == nil {
		_, h.err = h.memory.WriteTo(h.file)
	}
	h.memory.Reset()
}

func (h *heldLines) replay(sink result.Sink) error {
	var all io.Reader = &h.memory
	if h.file != nil && h.err == nil {
		_, h.err = h.file.Seek(0, io.SeekStart)
		all = io.MultiReader(h.file, all)
	}
	for decoder := json.NewDecoder(all); decoder.More(); {
		var e result.Event
		if err := decoder.Decode(&e); err != nil {
			return errors.Join(h.err, err)
		}
		sink(e)
	}
	return h.err
}

func (h *heldLines) drop() { dropScratch(h.file) }

func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "verify-output-")
	if err == nil {
		_ = os.Remove(file.Name()) // where an open file cannot be removed, dropScratch does it
	}
	return file, err
}

func dropScratch(file *os.File) {
	if file != nil {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
}
