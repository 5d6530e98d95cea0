package console

import (
	"bytes"
	"io"
	"os"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// frame is how often the block is drawn afresh.
const frame = 100 * time.Millisecond

// screen keeps a block of lines under what is written to a terminal.
//
// The cursor rests on the empty line above the block, so erasing it takes no count of
// its rows, which a resize would upset. No mode is left changed between two writes.
type screen struct {
	out   io.Writer
	size  func() (width, height int)
	block func(width, height int) []string

	mu                      sync.Mutex
	shown, midLine, retired bool
	// hidden says that a shell has the terminal.
	hidden bool
}

// sizeOf is nil unless out is a terminal.
func sizeOf(out io.Writer) func() (width, height int) {
	file, ok := out.(*os.File)
	if !ok {
		return nil
	}
	fd := int(file.Fd())
	if !term.IsTerminal(fd) || !takesEscapes(file) {
		return nil
	}
	return func() (width, height int) {
		// A job in the background has no room for a block.
		defer func() {
			if !InForeground(file) {
				height = 1
			}
		}()
		width, height, _ = term.GetSize(fd)
		if width <= 0 || height <= 0 {
			return 80, 24
		}
		return width, height
	}
}

// Write with no text only draws the block again.
func (s *screen) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var b bytes.Buffer
	if s.shown {
		b.WriteString("\r" + ansi.EraseScreenBelow)
	}
	b.Write(text)
	if len(text) > 0 {
		s.midLine = text[len(text)-1] != '\n'
	}
	width, height := s.size()
	var lines []string
	if !s.midLine && !s.retired && !s.hidden {
		lines = s.block(width, height)
	}
	s.shown = len(lines) > 0
	if s.shown {
		// Without wrapping, a width that is out of date cannot add rows.
		b.WriteString(ansi.ResetModeAutoWrap)
		for _, line := range lines {
			b.WriteString("\r\n" + ansi.Truncate(line, width-1, "…"))
		}
		b.WriteString(ansi.SetModeAutoWrap + "\r" + ansi.CursorUp(len(lines)))
	}
	if b.Len() == 0 {
		return 0, nil
	}
	_, err := s.out.Write(b.Bytes())
	return len(text), err
}

// aside takes the block away for as long as something else has the terminal.
func (s *screen) aside(meanwhile func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shown {
		s.shown = false
		_, _ = io.WriteString(s.out, "\r"+ansi.EraseScreenBelow) // the spool reports a broken terminal
	}
	meanwhile()
}

// retire erases the block for good.
func (s *screen) retire() {
	s.mu.Lock()
	s.retired = true
	s.mu.Unlock()
	_, _ = s.Write(nil)
}
