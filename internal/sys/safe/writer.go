package safe

import (
	"context"
	"io"
)

// Writer guards a writer that a library calls from a goroutine of its own. A panic goes to the handler of ctx.
// What is written from then on is dropped, so that the other end is not left blocked.
func Writer(ctx context.Context, out io.Writer) io.Writer { return &writer{ctx: ctx, out: out} }

type writer struct {
	ctx context.Context
	out io.Writer
}

func (w *writer) Write(data []byte) (n int, err error) {
	p := Catch(func() { n, err = w.out.Write(data) })
	if p == nil {
		return n, err
	}
	w.out = io.Discard
	Report(w.ctx, p)
	return len(data), nil
}
