package supervise

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

func notifySignals() (received <-chan os.Signal, release func()) {
	stops, pipes := make(chan os.Signal, 4), make(chan os.Signal, 1)
	signal.Notify(stops, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(stops, syscall.SIGHUP)
	}
	// Asking for SIGPIPE makes a write to a closed stdout fail instead of killing the
	// process. The signal itself means nothing, since broken sockets raise it too.
	signal.Notify(pipes, syscall.SIGPIPE)
	return stops, func() { signal.Stop(stops) }
}

// dropEchoes keeps one request to stop from counting twice. Wrappers such as
// timeout(1) signal both the process and its group.
func dropEchoes(signals <-chan os.Signal) {
	for over := time.After(50 * time.Millisecond); ; {
		select {
		case <-signals:
		case <-over:
			return
		}
	}
}
