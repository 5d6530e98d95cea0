// Package podlog reads one container's log, each line exactly once, across cut
// streams, outages and restarts, and says so where it cannot be sure of that.
package podlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/lines"
)

const (
	pollPeriod  = time.Second
	followRetry = 5 * time.Second
	// mostDoubts is how many reads of an ended log may fall short before a gap is announced, at the least.
	mostDoubts = 6
)

// Opener requests the log of one container. It fills in the container's name.
type Opener func(context.Context, corev1.PodLogOptions) (io.ReadCloser, error)

// Options say which log to read and where its lines go.
type Options struct {
	Open Opener
	// Restartable says that the container may run more than once.
	Restartable bool
	// Streams has a place for each log that may be followed at once. Others are polled.
	Streams chan struct{}
	// Patience is how long to keep trying once the container has ended.
	Patience time.Duration
	Emit     lines.Emit
	// Warn gets a phrase that continues "the log of the container ...".
	Warn func(string)
}

// State is what is known of the container.
type State struct {
	Running  bool
	Restarts int32
	// Final says to read what there is and stop.
	Final bool
}

// Follower reads one log.
type Follower struct {
	Options
	cursor cursor
	// size counts the bytes received in all reads.
	size atomic.Int64
	// ended is done once the state is Final.
	ended context.Context
	end   context.CancelFunc

	mu    sync.Mutex
	state State

	// followAfter is when following may be tried again. Until then the log is polled.
	followAfter time.Time
	// restartsRead is the restart count at the last read, and readAfterExit says that this run had ended by then.
	restartsRead  int32
	readAfterExit bool
	gapAnnounced  bool
}

// New makes a Follower of a container that has started.
func New(options Options) *Follower {
	f := &Follower{Options: options, cursor: cursor{out: lines.New(options.Emit)}}
	f.ended, f.end = context.WithCancel(context.Background())
	return f
}

// Update may be called from any goroutine. A Final state stays so.
func (f *Follower) Update(state State) {
	f.mu.Lock()
	defer f.mu.Unlock()
	state.Final = state.Final || f.state.Final
	f.state = state
	if state.Final {
		f.end()
	}
}

func (f *Follower) currentState() State {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state
}

// Run reads the log to its end, or until ctx ends, and returns the last lines.
func (f *Follower) Run(ctx context.Context) []string {
	err := f.readAll(ctx)
	f.cursor.endOpenLine()
	if err != nil {
		f.announceGap(err.Error())
	} else if f.rotated(ctx) {
		f.announceGap("the node rotated it while it was being read")
	}
	return f.cursor.out.Tail()
}

func (f *Follower) announceGap(cause string) {
	if !f.gapAnnounced {
		f.gapAnnounced = true
		f.Warn("may be missing lines: " + cause)
	}
}

func (f *Follower) readAll(ctx context.Context) error {
	var (
		backoff kube.Backoff
		trouble troubleClock
		doubts  doubtClock
		// caughtUp says that the previous read ended well.
		caughtUp bool
	)
	for {
		state, end := f.currentState(), inconclusive
		checked := caughtUp && state.Final && !state.Running && state.Restarts == f.restartsRead
		if checked {
			end = f.checkEnd(ctx)
			if end == reachedEnd {
				return nil
			}
		}
		sizeBefore := f.size.Load()
		p, followed, reply, err := f.read(ctx, state)
		pause := backoff.After(reply, err)
		caughtUp = err == nil && p.caughtUp
		switch {
		case ctx.Err() != nil:
			return errors.New("the run ended before it could be read to its end")
		case caughtUp && state.Final && (state.Running || checked && p.fresh == 0 && end == inconclusive):
			return nil
		case caughtUp && state.Final && !checked:
			pause = 0
		case err == nil && state.Final && p.fresh == 0:
			wasEmpty := f.size.Load() == sizeBefore
			if f.givesUp(&doubts, wasEmpty) {
				return errors.New("no read reaches its end")
			}
		case p.fresh > 0 && state.Final:
			backoff, trouble, doubts, pause = kube.Backoff{}, troubleClock{}, doubtClock{}, 0
		case err == nil || p.fresh > 0:
			backoff, trouble, pause = kube.Backoff{}, troubleClock{}, pollPeriod
			if followed && p.fresh > 0 {
				pause = pollPeriod / 5
			}
		case followed:
			// Only following may be at fault, as when the node is out of inotify instances.
			f.followAfter = time.Now().Add(followRetry)
		case isLasting(err, state):
			return err
		default:
			if err := f.endure(&trouble, err, state); err != nil {
				return err
			}
		}
		f.pause(ctx, pause, state)
	}
}

// pause is cut short when the container ends.
func (f *Follower) pause(ctx context.Context, pause time.Duration, state State) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !state.Final {
		defer context.AfterFunc(f.ended, cancel)()
	}
	kube.Sleep(ctx, pause)
}

// isGone reports whether the node says that it has removed that run of the container.
func isGone(err error) bool {
	text, fromNode := errors.AsType[nodeError](err)
	return fromNode && (strings.HasPrefix(string(text), "unable to retrieve container logs") || strings.Contains(string(text), "no such file"))
}

// isLasting reports whether asking again is pointless.
func isLasting(err error, state State) bool {
	if apierrors.IsBadRequest(err) || isGone(err) {
		return state.Final // between two runs of a container, there may be no log
	}
	return apierrors.IsNotFound(err) || apierrors.IsForbidden(err)
}

// doubtClock counts the reads of an ended log that have fallen short since one brought anything new.
type doubtClock struct {
	since time.Time
	count int
}

// givesUp notes one more such read. If it was not empty, the node still has the log and something cuts it on the way.
// That is a fault like any other, so it gets the whole patience.
func (f *Follower) givesUp(doubts *doubtClock, wasEmpty bool) bool {
	if doubts.since.IsZero() {
		doubts.since = time.Now()
	}
	doubts.count++
	isOutOfPatience := time.Since(doubts.since) > (kube.Retry{Patience: f.Patience}).Limit()
	return doubts.count >= mostDoubts && (wasEmpty || isOutOfPatience)
}

type troubleClock struct {
	since time.Time
	told  bool
}

// endure returns err once it has lasted too long for a container that has ended.
func (f *Follower) endure(trouble *troubleClock, err error, state State) error {
	if trouble.since.IsZero() {
		trouble.since = time.Now()
	}
	lasted := time.Since(trouble.since)
	if state.Final && lasted > (kube.Retry{Patience: f.Patience}).Limit() {
		return err
	}
	if lasted > kube.StallNotice && !trouble.told && (state.Running || state.Final) {
		trouble.told = true
		f.Warn(fmt.Sprintf("cannot be read for now; retrying: %v", err))
	}
	return nil
}
