// Package tty connects this process's terminal to a command that runs elsewhere.
package tty

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/verify/verify/internal/sys/safe"
)

// Streams are the standard streams of a remote command.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// Sizes is nil unless the command gets a terminal. It gives that terminal's size at once, and again after each change.
	// The command then writes everything to Out.
	Sizes <-chan Size
}

// IsTerminal reports whether the command gets a terminal.
func (s Streams) IsTerminal() bool { return s.Sizes != nil }

// Size is that of a terminal, in characters.
type Size struct{ Width, Height uint16 }

// Of returns the stream as a file if it is a terminal, and otherwise nil.
func Of(stream any) *os.File {
	file, isFile := stream.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return file
}

// MakeRaw has the terminal pass on every key, Ctrl-C included, until restore is called.
func MakeRaw(terminal *os.File) (restore func(), err error) {
	fd := int(terminal.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return nil, err
	}
	return func() {
		_ = term.Restore(fd, before) // a terminal that has gone needs nothing
	}, nil
}

// WatchSize gives the terminal's size at once, and again after each change. The channel is closed when ctx ends.
func WatchSize(ctx context.Context, terminal *os.File) <-chan Size {
	sizes := make(chan Size, 1)
	resized, stop := notifyResize()
	last := sizeOf(terminal)
	sizes <- last
	safe.Go(ctx, func() {
		defer close(sizes)
		defer stop()
		for {
			select {
			case <-resized:
			case <-ctx.Done():
				return
			}
			size := sizeOf(terminal)
			if size == last {
				continue
			}
			last = size
			select {
			case sizes <- size:
			case <-ctx.Done():
			}
		}
	})
	return sizes
}

func sizeOf(terminal *os.File) Size {
	width, height, err := term.GetSize(int(terminal.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		return Size{Width: 80, Height: 24}
	}
	return Size{Width: uint16(width), Height: uint16(height)} //nolint:gosec // the system keeps them in 16 bits
}
