package tty

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"

	"github.com/verify/verify/internal/sys/safe"
)

// Input shares one stream among readers that come and go. The newest reader gets what is typed.
//
// Nothing can interrupt a read of stdin. A reader that read it directly would therefore take a key after its time was over.
type Input struct {
	source io.Reader
	start  sync.Once

	mu      sync.Mutex
	changed sync.Cond
	readers []*reader
	// unread is what has come from the source and has not been taken yet, and err is how the source ended.
	unread bytes.Buffer
	err    error
}

// NewInput does not read yet.
func NewInput(source io.Reader) *Input {
	in := &Input{source: source}
	in.changed.L = &in.mu
	return in
}

// Open returns a reader that has the stream to itself until it is closed, or a newer one is opened.
// Closing it ends a Read that is waiting, with io.EOF.
func (in *Input) Open(ctx context.Context) io.ReadCloser {
	in.mu.Lock()
	defer in.mu.Unlock()
	r := &reader{input: in}
	in.readers = append(in.readers, r)
	in.start.Do(func() { safe.Go(ctx, in.pump) })
	return r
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

// offer returns once the data has been taken, so that a long input is not held in memory.
func (in *Input) offer(data []byte, err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.unread.Write(data)
	in.err = err
	in.changed.Broadcast()
	for in.unread.Len() > 0 {
		in.changed.Wait()
	}
}

type reader struct {
	input    *Input
	isClosed bool
}

func (r *reader) Read(buffer []byte) (int, error) {
	in := r.input
	in.mu.Lock()
	defer in.mu.Unlock()
	for !r.isClosed {
		isNewest := in.readers[len(in.readers)-1] == r
		if isNewest && in.unread.Len() > 0 {
			in.changed.Broadcast()
			return in.unread.Read(buffer)
		}
		if isNewest && in.err != nil {
			return 0, in.err
		}
		in.changed.Wait()
	}
	return 0, io.EOF
}

func (r *reader) Close() error {
	in := r.input
	in.mu.Lock()
	defer in.mu.Unlock()
	r.isClosed = true
	in.readers = slices.DeleteFunc(in.readers, func(other *reader) bool { return other == r })
	in.changed.Broadcast()
	return nil
}
