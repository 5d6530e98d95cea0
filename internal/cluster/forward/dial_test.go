package forward

import (
	"errors"
	"io"
	"net"
	"testing"
)

func TestARefusalIsNamedByReadAndByWrite(t *testing.T) {
	near, far := net.Pipe()
	c := newConnection(near)
	_ = far.Close()
	go func() {
		c.err = errors.New("connection refused")
		close(c.ended)
	}()

	const want = "the node says: connection refused"
	if _, err := c.Write([]byte("GET /")); err == nil || err.Error() != want {
		t.Errorf("a write gave %v, want %s", err, want)
	}
	if _, err := c.Read(make([]byte, 1)); err == nil || err.Error() != want {
		t.Errorf("a read gave %v, want %s", err, want)
	}
}

func TestAClosedConnectionDoesNotWaitForTheNode(t *testing.T) {
	near, _ := net.Pipe()
	c := newConnection(near)
	_ = c.Close()
	if _, err := c.Write([]byte("GET /")); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want a closed pipe", err)
	}
}
