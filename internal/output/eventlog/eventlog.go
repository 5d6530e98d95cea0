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
		if l.err == nil && event.Kind != result.Attachment {
			_, l.err = l.file.Write(Line(event))
		}
		l.mu.Unlock()
		next(event)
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
