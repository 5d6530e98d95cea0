package supervise

import (
	"context"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/internal/sys/safe"
)

// Interruptibly is for work that creates nothing but processes, such as planning. A signal ends its context, and gives the exit code.
// After that it waits only for those processes, since the work may be blocked where no context reaches, as in a read of stdin.
func Interruptibly(ctx context.Context, work func(context.Context) error) error {
	signals, release := notifyStops()
	defer release()
	var children process.Tracker
	ctx, stop := context.WithCancelCause(children.Track(ctx))
	defer stop(nil)
	finished := make(chan error, 1)
	go func() { finished <- safe.Call(func() error { return work(ctx) }) }()

	select {
	case err := <-finished:
		// A signal that came at the last moment must not be lost.
		release()
		if len(signals) == 0 {
			return err
		}
		return stoppedBy(<-signals)
	case received := <-signals:
		stop(stoppedBy(received))
		children.Wait()
		// Work that does heed its context, such as a git fetch, gets a moment to pass the signal on.
		select {
		case <-finished:
		case <-time.After(200 * time.Millisecond):
		}
		return stoppedBy(received)
	}
}

func stoppedBy(received os.Signal) error {
	signal, _ := received.(syscall.Signal)
	return exit.With(exit.Signal(signal), fmt.Errorf("stopped by signal %d (%s)", signal, signal))
}
