package dev

import (
	"strings"
	"testing"
)

func TestWhatTypingAddsUpTo(t *testing.T) {
	for name, c := range map[string]struct {
		isTerminal bool
		// input has a | between two reads.
		input, want, prompt string
	}{
		"keys":                          {true, "f|x|r|?|\n|q", "f r ? Enter q", ""},
		"a text, whose letters are its": {true, "/|q|r|f|\n|q", "/NAME=qrf q", ""},
		"an unfinished text":            {true, "/ca", "", "/ca"},
		"an empty text":                 {true, "/|\r", "/NAME", ""},
		"Backspace":                     {true, "/caé\x7fx\brt\n", "/NAME=cart", ""},
		"Backspace over the slash":      {true, "/\x7ff", "f", ""},
		"Esc":                           {true, "/ca|\x1b|f", "f", ""},
		"Esc with a key close behind":   {true, "/ca|\x1bf", "f", ""},
		"arrows in a text":              {true, "/ca|\x1b[D|\x1bOA|\x1b[1;5C|r", "", "/car"},
		"lines":                         {false, "f\n\nr\r\n?\nq\n", "f Enter r ? q", ""},
		"lines with a text":             {false, "/ca|rt \n/\n", "/NAME=cart /NAME", ""},
		"lines that are no keys":        {false, "quit\nx\n f\n", "", ""},
		"a last line with no newline":   {false, "f\nq", "f q", ""},
	} {
		t.Run(name, func(t *testing.T) {
			typed := typing{isTerminal: c.isTerminal}
			var presses []string
			note := func(pressed press, isComplete bool) {
				if isComplete {
					presses = append(presses, strings.TrimSuffix(pressed.key.name+"="+pressed.text, "="))
				}
			}
			for read := range strings.SplitSeq(c.input, "|") {
				for i, value := range []byte(read) {
					note(typed.add(stroke{value: value, hasMore: i < len(read)-1}))
				}
			}
			prompt := typed.prompt()
			note(typed.end())
			if got := strings.Join(presses, " "); got != c.want || prompt != c.prompt {
				t.Errorf("got %q and the prompt %q, want %q and %q", got, prompt, c.want, c.prompt)
			}
		})
	}
}
