package dev

import (
	"strings"
	"unicode/utf8"
)

// The bytes that a terminal sends for these keys.
const (
	backspace = '\b'
	escape    = '\x1b'
	del       = '\x7f'
)

// press is a key, with the text that follows it if it takes one.
type press struct {
	key  key
	text string
}

// typing puts the bytes of the input together into presses. Whatever is no key is ignored.
type typing struct {
	// isTerminal says that keys come one by one. Otherwise each is a line.
	isTerminal bool
	// line is what has been typed of a line or, on a terminal, of a key and its text.
	line []byte
	// sequence is what has come of an escape sequence.
	sequence []byte
}

// prompt is what a terminal has to show while the text of a key is typed. It is empty at other times.
func (t *typing) prompt() string {
	if !t.isTerminal {
		return ""
	}
	return string(t.line)
}

// add reports whether the stroke completes a press.
func (t *typing) add(next stroke) (press, bool) {
	switch {
	case t.isTerminal && t.isPartOfSequence(next):
	case next.value == '\n', t.isTerminal && next.value == '\r':
		return t.endLine()
	case !t.isTerminal:
		t.line = append(t.line, next.value)
	case len(t.line) > 0:
		t.edit(next.value)
	default:
		return t.begin(next.value)
	}
	return press{}, false
}

// end takes a last line that has no newline. The end of the input is no key itself.
func (t *typing) end() (press, bool) {
	if t.isTerminal || len(t.line) == 0 {
		t.line = nil
		return press{}, false
	}
	return t.endLine()
}

func (t *typing) begin(symbol byte) (press, bool) {
	pressed, isKey := keyFor(symbol)
	if isKey && pressed.takesText {
		t.line = []byte{symbol}
		return press{}, false
	}
	return press{key: pressed}, isKey
}

func (t *typing) edit(value byte) {
	switch {
	case value == escape:
		t.line = nil
	case value == backspace, value == del:
		_, size := utf8.DecodeLastRune(t.line)
		t.line = t.line[:len(t.line)-size]
	case value >= ' ':
		t.line = append(t.line, value)
	}
}

func (t *typing) endLine() (press, bool) {
	line := strings.TrimSuffix(string(t.line), "\r")
	t.line = nil
	if line == "" {
		line = "\n"
	}
	pressed, isKey := keyFor(line[0])
	if !isKey || len(line) > 1 && !pressed.takesText {
		return press{}, false
	}
	return press{key: pressed, text: strings.TrimSpace(line[1:])}, true
}

// isPartOfSequence swallows what an arrow or function key sends. Taken for Esc, that would turn the rest of a name into keys.
func (t *typing) isPartOfSequence(next stroke) bool {
	switch len(t.sequence) {
	case 0:
		if next.value != escape || !next.hasMore {
			return false
		}
	case 1:
		if next.value != '[' && next.value != 'O' {
			// It was Esc after all, and another key came close behind it.
			t.sequence, t.line = nil, nil
			return t.isPartOfSequence(next)
		}
	default:
		isLast := next.value >= '@' || !next.hasMore
		if isLast {
			t.sequence = nil
			return true
		}
	}
	t.sequence = append(t.sequence, next.value)
	return true
}
