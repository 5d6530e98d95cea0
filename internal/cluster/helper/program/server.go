//go:build linux

package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"sync"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// server keeps the status, and talks to the loop. Only the latest connection counts: an earlier one may be dead without anyone knowing.
type server struct {
	config wire.Config
	// turn is held while a request is worked on, or the process is started or stopped.
	turn sync.Mutex

	mu      sync.Mutex
	status  wire.Status
	current *session
	// lastHeard is when the loop last sent a request, or else when the helper started.
	lastHeard time.Time
}

// session is one connection.
type session struct {
	connection net.Conn
	// news holds a token while there is a status to send.
	news   chan struct{}
	closed chan struct{}
	// sending keeps the replies whole, and their statuses in order.
	sending sync.Mutex
}

// handler does the work of a request. The server adds the number and the status to its reply.
type handler func(*session, wire.Request) wire.Reply

func newServer(config wire.Config) (*server, error) {
	status := wire.Status{Version: config.Version, Instance: rand.Text(), Phase: wire.Waiting}
	return &server{config: config, status: status, lastHeard: time.Now()}, makeState(config)
}

func makeState(config wire.Config) error {
	return os.MkdirAll(config.State(), 0o755) //nolint:gosec // the runtime mounts from it
}

func (s *server) listen(handle handler) error {
	if err := os.Remove(socketOf(s.config)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	listener, err := net.Listen("unix", socketOf(s.config))
	if err != nil {
		return err
	}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go s.talk(s.open(connection), handle)
		}
	}()
	return nil
}

func (s *server) open(connection net.Conn) *session {
	opened := &session{connection: connection, news: make(chan struct{}, 1), closed: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		_ = s.current.connection.Close()
	}
	s.current = opened
	return opened
}

func (s *server) talk(with *session, handle handler) {
	defer close(with.closed)
	defer func() { _ = with.connection.Close() }()
	go s.announce(with)
	for input := bufio.NewReaderSize(with.connection, 1<<16); ; {
		line, err := input.ReadBytes('\n')
		if err != nil {
			return
		}
		var request wire.Request
		if err := json.Unmarshal(line, &request); err != nil {
			return
		}
		reply, err := s.answer(with, request, input, handle)
		if err != nil {
			return
		}
		reply.Number = request.Number
		s.sendStatus(with, reply)
	}
}

func (s *server) answer(with *session, request wire.Request, blobs io.Reader, handle handler) (wire.Reply, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.mu.Lock()
	s.lastHeard = time.Now()
	isCurrent := s.current == with
	s.mu.Unlock()
	// A request that was held up on an older connection must not undo a later one.
	if !isCurrent {
		return wire.Reply{}, net.ErrClosed
	}
	if err := receiveBlobs(s.config, request.Blobs, blobs); err != nil {
		return wire.Reply{}, err
	}
	return handle(with, request), nil
}

// announce sends each change of the status, so that a connection which has stalled holds up nothing else.
func (s *server) announce(with *session) {
	for {
		select {
		case <-with.news:
			s.sendStatus(with, wire.Reply{})
		case <-with.closed:
			return
		}
	}
}

func (s *server) sendStatus(with *session, reply wire.Reply) {
	with.sending.Lock()
	defer with.sending.Unlock()
	status := s.now()
	reply.Status = &status
	_ = json.NewEncoder(with.connection).Encode(reply) // the next read ends the session
}

func (with *session) sendOutput(output []byte) error {
	with.sending.Lock()
	defer with.sending.Unlock()
	return json.NewEncoder(with.connection).Encode(wire.Reply{Output: output})
}

func (s *server) now() wire.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

func (s *server) silence() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.lastHeard)
}

func (s *server) change(edit func(*wire.Status)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.status
	edit(&s.status)
	if s.current != nil && s.status != before {
		notify(s.current.news)
	}
}

func notify(news chan<- struct{}) {
	select {
	case news <- struct{}{}:
	default:
	}
}
