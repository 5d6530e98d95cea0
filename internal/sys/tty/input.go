package tty

import (
	"context"
	"io"
	"sync"

	"github.com/verify/verify/internal/sys/safe"
)

// Input lends one stream to readers that take turns.
//
// Nothing can interrupt a read of stdin. A reader that read it directly would therefore take a key after its turn was over.
type Input struct {
	source io.Reader
	start  sync.Once

	mu      sync.Mutex
	changed sync.Cond
	// unread is what has come from the source and has not been taken yet, and err is how the source ended.
	unread []byte
	err    error
}

// NewInput does not read yet.
func NewInput(source io.Reader) *Input {
	in := &Input{source: source}
	in.changed.L = &in.mu
	return in
}

// Lend hands the stream to use. Once that has returned, its reader is at its end, also for a Read that is waiting.
func (in *Input) Lend(ctx context.Context, use func(io.Reader)) {
	in.start.Do(func() { safe.Go(ctx, in.pump) })
	lent := &loan{input: in}
	defer lent.end()
	use(lent)
}

// pump lasts as long as the source.
func (in *Input) pump() {
	buffer := make([]byte, 32<<10)
	for {
		n, err := in.source.Read(buffer)
		in.offer(buffer[:n], err)
		if err != nil {
			return
		}
	}
}

// offer returns once the data has been taken.
func (in *Input) offer(data []byte, err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.unread, in.err = data, err
	in.changed.Broadcast()
	for len(in.unread) > 0 {
		in.changed.Wait()
	}
}

type loan struct {
	input  *Input
	isOver bool
}

func (l *loan) Read(buffer []byte) (int, error) {
	in := l.input
	in.mu.Lock()
	defer in.mu.Unlock()
	for !l.isOver && len(in.unread) == 0 && in.err == nil {
		in.changed.Wait()
	}
	switch {
	case l.isOver:
		return 0, io.EOF
	case len(in.unread) == 0:
		return 0, in.err
	}
	n := copy(buffer, in.unread)
	in.unread = in.unread[n:]
	in.changed.Broadcast()
	return n, nil
}

func (l *loan) end() {
	l.input.mu.Lock()
	defer l.input.mu.Unlock()
	l.isOver = true
	l.input.changed.Broadcast()
}
