package dev

import (
	"context"
	"io"
	"os"

	"github.com/verify/verify/internal/sys/safe"
)

// Keyboard is the only reader of stdin. Nothing can interrupt such a read, so whatever else needs the input has to Borrow it.
type Keyboard struct {
	// terminal is nil where the input comes in lines.
	terminal *terminal
	// strokes is closed at the end of the input.
	strokes chan stroke
	// loans are for the loop to run, in place of reading strokes.
	loans chan func()
}

// stroke is one byte of the input.
type stroke struct {
	value byte
	// hasMore says that the next byte came with this one, as those of an arrow key's escape sequence do.
	hasMore bool
}

// OpenKeyboard makes a terminal pass on each key at once, until Close. From anything else it takes lines.
func OpenKeyboard(ctx context.Context, in io.Reader) *Keyboard {
	const typeAhead = 4096
	k := &Keyboard{strokes: make(chan stroke, typeAhead), loans: make(chan func())}
	if file, isFile := in.(*os.File); isFile {
		k.terminal = takeTerminal(ctx, file)
	}
	if k.terminal != nil {
		in = k.terminal
	}
	// This may last as long as the process.
	safe.Go(ctx, func() { k.readAll(in) })
	return k
}

func (k *Keyboard) readAll(in io.Reader) {
	defer close(k.strokes)
	buffer := make([]byte, cap(k.strokes))
	for {
		count, err := in.Read(buffer)
		for i, value := range buffer[:count] {
			k.strokes <- stroke{value: value, hasMore: i < count-1}
		}
		if err != nil {
			return
		}
	}
}

// Close leaves a terminal as it was found.
func (k *Keyboard) Close() {
	if k.terminal != nil {
		k.terminal.close()
	}
}

// Borrow hands the input to use, beginning with what was typed after the last key. It is for a key's action, during which
// the loop reads no keys. terminal is nil if the input comes in lines. Otherwise it has the mode in which it was found, and use
// may set another, but must read only from input. Once use has returned, input is at its end, also for a Read that is waiting.
func (k *Keyboard) Borrow(use func(input io.Reader, terminal *os.File) error) error {
	var file *os.File
	if k.terminal != nil {
		file = k.terminal.lend()
		defer k.terminal.takeBack()
	}
	returned := make(chan struct{})
	defer close(returned)
	return use(borrowedInput{strokes: k.strokes, returned: returned}, file)
}

type borrowedInput struct {
	strokes  <-chan stroke
	returned <-chan struct{}
}

func (b borrowedInput) Read(buffer []byte) (int, error) {
	for i := range buffer {
		next, isOpen := b.next()
		if !isOpen {
			return i, io.EOF
		}
		buffer[i] = next.value
		if !next.hasMore {
			return i + 1, nil
		}
	}
	return len(buffer), nil
}

func (b borrowedInput) next() (next stroke, isOpen bool) {
	// The second select would choose at random if a key were waiting too.
	select {
	case <-b.returned:
		return stroke{}, false
	default:
	}
	select {
	case <-b.returned:
		return stroke{}, false
	case next, isOpen = <-b.strokes:
		return next, isOpen
	}
}
