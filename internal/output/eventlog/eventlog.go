// Package eventlog writes a run's events to a file, as JSON, one a line.
package eventlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/verify/verify/pkg/result"
)

const schemaVersion = 1

// Log is an open file of events.
type Log struct {
	mu   sync.Mutex
	file *os.File
	err  error
	// size is that of the lines that were written whole.
	size          int64
	sizeBeforeEnd int64
}

// Create truncates the file at path.
func Create(path string) (*Log, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot write the event log: %w", err)
	}
	return &Log{file: file}, nil
}

// Line is an event as one line of JSON, in which no CI system can find a command.
func Line(event result.Event) []byte {
	if event.Time.IsZero() {
		event.Time = time.Now()
	}
	line, _ := json.Marshal(struct { // plain data
		SchemaVersion int `json:"schemaVersion"`
		result.Event
	}{schemaVersion, event})
	return append(bytes.ReplaceAll(line, []byte("##"), []byte(`\u0023\u0023`)), '\n')
}

// Tee returns a sink that writes each event before it passes it on.
func (l *Log) Tee(next result.Sink) result.Sink {
	return func(event result.Event) {
		l.mu.Lock()
		if event.Kind != result.Attachment {
			l.write(event)
		}
		l.mu.Unlock()
		next(event)
	}
}

func (l *Log) write(event result.Event) {
	if l.err != nil {
		return
	}
	line := Line(event)
	_, l.err = l.file.Write(line)
	if l.err != nil {
		l.cut(l.size)
		return
	}
	l.size += int64(len(line))
}

// End writes the run's last event, and closes the log. If that fails, the log is left without a verdict.
func (l *Log) End(outcome result.Outcome) error {
	l.mu.Lock()
	l.sizeBeforeEnd = l.size
	l.write(result.Event{Kind: result.RunEnded, Outcome: outcome})
	l.mu.Unlock()
	err := l.Close()
	if err != nil {
		l.Retract()
	}
	return err
}

// Retract takes the verdict off a log that has ended, if it is a file that can be cut.
func (l *Log) Retract() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut(l.sizeBeforeEnd)
}

// cut leaves a link alone, since one such as /dev/stdout leads to what others write too.
func (l *Log) cut(size int64) {
	info, err := os.Lstat(l.file.Name())
	if err == nil && info.Mode().IsRegular() {
		_ = os.Truncate(l.file.Name(), size) // the run has failed already
	}
}

// Close reports the first write that failed.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := errors.Join(l.err, l.file.Close()); err != nil {
		return fmt.Errorf("the event log is incomplete: %w", err)
	}
	return nil
}
