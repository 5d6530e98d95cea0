// Package mask hides the values of secrets in all that a command says.
//
// A command has one Masker, which learns of each secret as soon as anything does. Events pass through its Sink, and all other
// messages through its Writer or its Error.
package mask

import (
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const stars = "***"

// Masker knows the secrets, and never forgets one. It is safe for concurrent use. Its zero value hides nothing yet, and nil nothing ever.
type Masker struct {
	mu     sync.Mutex
	values map[string]bool
	// finder is replaced whole, so that masking takes no lock.
	finder atomic.Pointer[finder]
}

// New makes a Masker that knows those values.
func New(values ...string) *Masker {
	m := &Masker{}
	m.Add(values...)
	return m
}

// Add hides those values from now on: as they are, line by line, escaped, and in base64.
func (m *Masker) Add(values ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values = map[string]bool{}
	}
	known := len(m.values)
	for _, value := range values {
		if strings.TrimSpace(value) != "" {
			m.values[value] = true
		}
	}
	if len(m.values) > known {
		m.finder.Store(newFinder(slices.Collect(maps.Keys(m.values))))
	}
}

// current is nil while there is no secret.
func (m *Masker) current() *finder {
	if m == nil {
		return nil
	}
	return m.finder.Load()
}

// Finds reports whether a text holds a secret.
func (m *Masker) Finds(text string) bool { return len(m.current().find(text)) > 0 }

// Text hides the secrets in a text.
func (m *Masker) Text(text string) string {
	found := m.current().find(text)
	if len(found) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, s := range found {
		b.WriteString(text[done:s.from] + stars)
		done = s.to
	}
	return b.String() + text[done:]
}

// Error hides the secrets in an error's message. Nil stays nil.
func (m *Masker) Error(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{m, err}
}

type maskedError struct {
	masker *Masker
	cause  error
}

func (e maskedError) Error() string { return e.masker.Text(e.cause.Error()) }

func (e maskedError) Unwrap() error { return e.cause }

// Writer hides the secrets that lie within one write.
func (m *Masker) Writer(out io.Writer) io.Writer { return writer{m, out} }

type writer struct {
	masker *Masker
	out    io.Writer
}

func (w writer) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.out, w.masker.Text(string(data)))
	return len(data), err
}

// Bypass is the stream under a Writer. It is for data, which must stay whole, and for what has been masked already.
func Bypass(out io.Writer) io.Writer {
	if masked, isMasked := out.(writer); isMasked {
		return masked.out
	}
	return out
}
