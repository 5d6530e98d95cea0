package faultproxy

import (
	"bytes"
	"net"
	"slices"
	"sync"
	"time"
)

// Relay passes TCP connections on to a server. Unlike a Proxy, it also reaches into streams such as those of exec.
type Relay struct {
	listener  net.Listener
	upstream  string
	roundTrip time.Duration
	running   sync.WaitGroup

	mu sync.Mutex
	// clients are the open connections, the oldest first.
	clients []net.Conn
}

// StartRelay starts a relay on loopback, which must be closed. It adds roundTrip to every exchange, half in each direction.
func StartRelay(upstream string, roundTrip time.Duration) (*Relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &Relay{listener: listener, upstream: upstream, roundTrip: roundTrip}
	r.running.Go(r.accept)
	return r, nil
}

// Address is the host and port to connect to.
func (r *Relay) Address() string { return r.listener.Addr().String() }

// Cut drops each open connection for which isPicked returns true, and says how many those were.
func (r *Relay) Cut(isPicked func() bool) (count int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, client := range r.clients {
		if isPicked() && client.Close() == nil {
			count++
		}
	}
	return count
}

// Close also cuts the connections that are open.
func (r *Relay) Close() {
	_ = r.listener.Close()
	r.running.Wait()
}

func (r *Relay) accept() {
	defer r.Cut(func() bool { return true })
	for {
		client, err := r.listener.Accept()
		if err != nil {
			return
		}
		r.mu.Lock()
		r.clients = append(r.clients, client)
		r.mu.Unlock()
		r.running.Go(func() { r.serve(client) })
	}
}

func (r *Relay) serve(client net.Conn) {
	defer r.forget(client)
	// TCP's own handshake takes a round trip.
	time.Sleep(r.roundTrip)
	server, err := net.Dial("tcp", r.upstream)
	if err != nil {
		return
	}
	r.running.Go(func() { copyLate(server, client, r.roundTrip/2) })
	copyLate(client, server, r.roundTrip/2)
}

func (r *Relay) forget(client net.Conn) {
	_ = client.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clients = slices.DeleteFunc(r.clients, func(other net.Conn) bool { return other == client })
}

// copyLate delivers each piece that long after it was read, and then closes the destination.
// It goes on reading meanwhile, so the delays of many pieces overlap as they do on a long cable.
func copyLate(destination, source net.Conn, delay time.Duration) {
	type piece struct {
		data []byte
		due  time.Time
	}
	inFlight := make(chan piece, 1024)
	go func() {
		defer close(inFlight)
		buffer := make([]byte, 64<<10)
		for {
			size, err := source.Read(buffer)
			if err != nil {
				return
			}
			inFlight <- piece{bytes.Clone(buffer[:size]), time.Now().Add(delay)}
		}
	}()
	for next := range inFlight {
		time.Sleep(time.Until(next.due))
		if _, err := destination.Write(next.data); err != nil {
			// That ends the reading, and so this loop.
			_ = source.Close()
		}
	}
	_ = destination.Close()
}
