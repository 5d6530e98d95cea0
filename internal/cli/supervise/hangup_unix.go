//go:build unix

package supervise

import (
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// watchForHangUp notices a pipe whose reader has gone without waiting for the next write,
// which a quiet test may not make for a long time.
func watchForHangUp(out io.Writer, hungUp func()) (stop func()) {
	file, isFile := out.(*os.File)
	if !isFile {
		return func() {}
	}
	raw, err := file.SyscallConn()
	if info, statErr := file.Stat(); err != nil || statErr != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		for gone := false; !gone; {
			select {
			case <-done:
				return
			case <-time.After(time.Second):
			}
			_ = raw.Control(func(fd uintptr) {
				state := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}} //nolint:gosec // descriptors are small
				_, err := unix.Poll(state, 0)
				gone = err == nil && state[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
			})
		}
		hungUp()
	}()
	return func() { close(done) }
}
