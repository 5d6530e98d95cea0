package supervise

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// notifyStops takes the signals that ask the process to stop.
func notifyStops() (received <-chan os.Signal, release func()) {
	stops := make(chan os.Signal, 4)
	signal.Notify(stops, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(stops, syscall.SIGHUP)
	}
	return stops, func() { signal.Stop(stops) }
}

func notifySignals() (received <-chan os.Signal, release func()) {
	// Asking for SIGPIPE makes a write to a closed stdout fail instead of killing the
	// process. The signal itself means nothing, since broken sockets raise it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return notifyStops()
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
