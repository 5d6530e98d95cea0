package shells

import (
	"bytes"
	"io"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// screen is the terminal as one shell has it. A stream that has been cancelled may still write, so it drops what comes too late.
type screen struct {
	out io.Writer

	mu                  sync.Mutex
	isMidLine, isClosed bool
	// isAlternate says that a program, such as an editor, has the whole screen.
	isAlternate bool
}

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isClosed || len(data) == 0 {
		return len(data), nil
	}
	s.isMidLine = data[len(data)-1] != '\n'
	entered, left := bytes.LastIndex(data, []byte(enterAlternate)), bytes.LastIndex(data, []byte(leaveAlternate))
	if entered != left {
		s.isAlternate = entered > left
	}
	return s.out.Write(data)
}

const (
	enterAlternate = "\x1b[?1049h"
	leaveAlternate = "\x1b[?1049l"
	// plainModes turns off the reports of the mouse and of pastes, and the cursor keys of full-screen programs.
	plainModes = "\x1b[?1000l\x1b[?1002l\x1b[?1006l\x1b[?2004l\x1b[?1l"
)

// close undoes what a shell that was cut off has left switched on.
func (s *screen) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isClosed = true
	if !s.isMidLine && !s.isAlternate {
		return
	}
	reset := plainModes + ansi.ShowCursor + ansi.ResetStyle + "\r\n"
	if s.isAlternate {
		reset = leaveAlternate + reset
	}
	_, _ = io.WriteString(s.out, reset) // a terminal that has gone needs nothing
}

// longestLine bounds what a lineWriter holds back.
const longestLine = 1 << 20

// lineWriter writes whole lines, since a secret is hidden only if it lies within one write. It changes no byte.
type lineWriter struct {
	out io.Writer
	// broke is called when out first fails.
	broke func()

	mu       sync.Mutex
	held     []byte
	err      error
	isClosed bool
}

// Write never fails, so that the script is not left blocked. close reports the first error.
func (w *lineWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isClosed {
		return len(data), nil
	}
	w.held = append(w.held, data...)
	if end := bytes.LastIndexByte(data, '\n'); end >= 0 {
		w.pass(len(w.held) - len(data) + end + 1)
	} else if len(w.held) > longestLine {
		w.pass(len(w.held))
	}
	return len(data), nil
}

func (w *lineWriter) pass(count int) {
	if w.err == nil && count > 0 {
		_, w.err = w.out.Write(w.held[:count])
		if w.err != nil {
			w.broke()
		}
	}
	w.held = w.held[:copy(w.held, w.held[count:])]
}

func (w *lineWriter) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isClosed = true
	w.pass(len(w.held))
	return w.err
}
