package console

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/safe"
)

// spoolMemory is how much may wait in memory. The rest waits in a temporary file.
const spoolMemory = 4 << 20

// spool writes in the background, so that a slow reader holds up nothing but itself.
type spool struct {
	out io.Writer
	// broken is told of the first write that failed or panicked. Output is dropped from then on.
	broken func(error)
	done   chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	// What waits is overflow[readAt:writeAt], and then memory.
	overflow        *os.File
	readAt, writeAt int64
	memory          []byte
	closed, failed  bool
	lastWrite       time.Time
	// isPaused holds back all but the next beforePause bytes. isWriting says that some have been taken and are not out yet.
	isPaused, isWriting bool
	beforePause         int64
}

func newSpool(out io.Writer, broken func(error)) *spool {
	s := &spool{out: out, broken: broken, done: make(chan struct{})}
	s.changed.L = &s.mu
	go s.drain()
	return s
}

// Write never fails.
func (s *spool) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Without a disk, waiting is the only way to lose nothing.
	for len(s.memory) > spoolMemory && !s.failed && s.spill() != nil {
		s.changed.Wait()
	}
	if !s.failed {
		s.memory = append(s.memory, data...)
		s.changed.Broadcast()
	}
	return len(data), nil
}

func (s *spool) spill() error {
	if s.overflow == nil {
		file, err := scratchFile()
		if err != nil {
			return err
		}
		s.overflow = file
	}
	if _, err := s.overflow.WriteAt(s.memory, s.writeAt); err != nil {
		return err
	}
	s.writeAt, s.memory = s.writeAt+int64(len(s.memory)), s.memory[:0]
	return nil
}

func (s *spool) drain() {
	defer close(s.done)
	err := safe.Call(s.copyAll)
	s.mu.Lock()
	s.failed, s.memory = true, nil
	dropScratch(s.overflow)
	s.changed.Broadcast()
	s.mu.Unlock()
	if err != nil {
		s.broken(err)
	}
}

func (s *spool) copyAll() error {
	const chunkSize = 32 << 10
	buffer := make([]byte, chunkSize)
	for {
		n, err := s.take(buffer)
		if n == 0 {
			return err
		}
		if _, err := s.out.Write(buffer[:n]); err != nil {
			return err
		}
	}
}

func (s *spool) waiting() int64 { return s.writeAt - s.readAt + int64(len(s.memory)) }

// take waits for output. It returns none once the spool is closed and empty.
func (s *spool) take(buffer []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isWriting = false
	s.changed.Broadcast()
	for (s.waiting() == 0 || s.isPaused && s.beforePause == 0) && !s.closed {
		s.changed.Wait()
	}
	s.lastWrite, s.isWriting = time.Now(), true
	if s.isPaused && s.beforePause > 0 {
		buffer = buffer[:min(int64(len(buffer)), s.beforePause)]
		defer func() { s.beforePause -= int64(n) }()
	}
	if s.readAt == s.writeAt {
		n = copy(buffer, s.memory)
		s.memory = s.memory[n:]
		s.changed.Broadcast()
		return n, nil
	}
	n, err = s.overflow.ReadAt(buffer[:min(int64(len(buffer)), s.writeAt-s.readAt)], s.readAt)
	s.readAt += int64(n)
	if s.readAt == s.writeAt {
		s.readAt, s.writeAt = 0, 0
	}
	return n, err
}

// close waits until everything is written. Once hurry is closed, it gives up on a reader that takes nothing for a second.
func (s *spool) close(hurry <-chan struct{}) {
	s.mu.Lock()
	s.closed = true
	s.changed.Broadcast()
	s.mu.Unlock()
	select {
	case <-s.done:
		return
	case <-hurry:
	}
	for began := time.Now(); ; began = time.Now() {
		select {
		case <-s.done:
			return
		case <-time.After(time.Second):
		}
		s.mu.Lock()
		stuck := s.lastWrite.Before(began)
		s.mu.Unlock()
		if stuck {
			return
		}
	}
}
