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
	if file, ok := in.(*os.File); ok {
		if keyboard, restore := takeKeyboard(file); keyboard != nil {
			return scanKeys(keyboard, bufio.ScanBytes), restore
		}
	}
	return scanKeys(in, bufio.ScanLines), func() {}
}

func scanKeys(in io.Reader, split bufio.SplitFunc) <-chan Key {
	pressed, input := make(chan Key), bufio.NewScanner(in)
	input.Split(split)
	// Nothing can interrupt a read of stdin, so this lasts as long as the process.
	go func() {
		for input.Scan() {
			if key, known := map[string]Key{"": RerunAll, "\n": RerunAll, "f": RerunFailed, "q": Quit}[input.Text()]; known {
				pressed <- key
			}
		}
	}()
	return pressed
}
