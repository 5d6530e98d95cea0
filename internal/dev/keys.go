package dev

import (
	"bufio"
	"io"
	"os"
)

// Key is a command from the keyboard.
type Key byte

// The keys.
const (
	RerunAll    Key = '\n'
	RerunFailed Key = 'f'
	Quit        Key = 'q'
)

// ReadKeys makes a terminal pass on each key at once, until restore is called.
// From anything else it takes lines. The end of the input is no command.
func ReadKeys(in io.Reader) (keys <-chan Key, restore func()) {
	pressed := make(chan Key, 16)
	direct, readable, restore := false, true, func() {}
	if file, ok := in.(*os.File); ok {
		direct, readable, restore = takeKeyboard(file)
	}
	if !readable {
		return pressed, restore
	}
	// Nothing can interrupt a read of stdin, so this lasts as long as the process.
	go func() {
		input := bufio.NewReader(in)
		for previous := Key('\n'); ; {
			b, err := input.ReadByte()
			if err != nil {
				return
			}
			key := Key(b)
			if key == Quit || key == RerunFailed || key == RerunAll {
				if direct || previous == '\n' {
					pressed <- key
				}
			}
			if key != '\r' {
				previous = key
			}
		}
	}()
	return pressed, restore
}
