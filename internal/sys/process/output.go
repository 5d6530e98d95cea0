package process

import (
	"errors"
	"io"
	"os"
	"time"
)

const (
	// drainLimit is how long output is awaited from a process that has escaped.
	drainLimit = 2 * time.Second
	// deathLimit is how long killed processes get to end on a busy machine.
	deathLimit = time.Minute
)

// outputPipe carries one stream of a command's output.
type outputPipe struct {
	reader, writer *os.File
	destination    io.Writer
	copied         chan error
}

func (p *outputPipe) startCopying() {
	p.copied = make(chan error, 1)
	go func() {
		_, err := io.Copy(p.destination, p.reader)
		p.copied <- err
	}()
}

// drain waits for the rest of a killed command's output, and is false if a process that has escaped holds the pipe open.
// Time alone cannot tell that: on a busy machine, it may be the copy that is slow.
func (p *outputPipe) drain(leader *os.Process) bool {
	for began := time.Now(); ; kill(leader) {
		select {
		case <-p.copied:
			return true
		case <-time.After(drainLimit):
		}
		isDying := isSessionAlive(leader.Pid)
		if p.isFinished() {
			<-p.copied
			return true
		}
		if !isDying || time.Since(began) > deathLimit {
			_ = p.reader.Close()
			return !errors.Is(<-p.copied, os.ErrClosed)
		}
	}
}

// isFinished reports whether nothing more can be written to the pipe.
func (p *outputPipe) isFinished() bool {
	if hasNoWriter(p.reader) {
		return true
	}
	forking.Lock()
	defer forking.Unlock()
	return hasNoWriter(p.reader)
}
