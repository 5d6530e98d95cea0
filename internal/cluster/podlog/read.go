package podlog

import (
	"context"
	"errors"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/safe"
)

const (
	// A stream that has gone dead looks like a quiet one, so neither is trusted for long.
	followIdleLimit = time.Minute
	readIdleLimit   = 10 * time.Second
	// rotationFloor is a size below which no node rotates a log. The default is 10 MiB.
	rotationFloor = 512 << 10
)

var (
	errIdle  = errors.New("the node sent nothing for too long")
	errEnded = errors.New("the container has ended")
)

// read makes one pass over the log from the cursor on, and follows it if it can.
func (f *Follower) read(ctx context.Context, state State) (p pass, followed bool, reply *kube.Reply, err error) {
	if state.Running && !state.Final && time.Now().After(f.followAfter) {
		select {
		case f.Streams <- struct{}{}:
			followed = true
			defer func() { <-f.Streams }()
		default:
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := readIdleLimit
	if followed {
		limit = followIdleLimit
		// The kubelet takes up to a second to end the stream. Only a log that may have been
		// rotated is worth that wait, since its follower alone can finish the older file.
		defer context.AfterFunc(f.ended, safe.Func(ctx, func() {
			if f.size.Load() < rotationFloor || f.currentState().Running {
				cancel(errEnded)
			}
		}))()
	} else if state.Final && state.Running {
		// A container that prints without pause has no end to read to.
		defer time.AfterFunc(readIdleLimit, func() { cancel(errEnded) }).Stop()
	}
	idle := time.AfterFunc(limit, func() { cancel(errIdle) })
	defer idle.Stop()
	reply, err = kube.Attempt(ctx, func(ctx context.Context) (err error) {
		p, err = f.readInstances(ctx, followed, func(n int) { idle.Reset(limit); f.size.Add(int64(n)) })
		return err
	})
	f.noteGaps(p, state, err)
	switch cause := context.Cause(ctx); {
	case err == nil || cause == nil:
	case followed:
		err = nil
	case errors.Is(cause, errEnded) && p.fresh > 0:
		f.announceGap("it was still growing faster than it could be read")
		p.caughtUp, err = true, nil
	default:
		err = errIdle
	}
	return p, followed, reply, err
}

func (f *Follower) noteGaps(p pass, state State, err error) {
	// After a run that was read to its end, the next one is no jump.
	if p.jumped && (!f.Restartable || !f.readAfterExit) {
		f.announceGap("the node rotated or dropped it between two reads")
	}
	if err == nil || p.fresh > 0 {
		if state.Restarts > f.restartsRead+1 {
			f.announceGap("the container restarted more than once between two reads")
		}
		f.restartsRead, f.readAfterExit = state.Restarts, !state.Running
	}
}

// readInstances reads the log of the container's current run. If it can restart,
// that of the run before comes first, and both form one timeline.
func (f *Follower) readInstances(ctx context.Context, follow bool, received func(int)) (pass, error) {
	options := corev1.PodLogOptions{Timestamps: true, Follow: follow}
	if since := f.cursor.since(); !since.IsZero() {
		options.SinceTime = &metav1.Time{Time: since}
	}
	// Opened first, so that a restart between the two requests repeats a run rather than skips one.
	current, err := f.Open(ctx, options)
	if err != nil {
		return pass{}, err
	}
	defer func() { _ = current.Close() }()
	var before pass
	if f.Restartable {
		options.Follow, options.Previous = false, true
		if before, err = f.readPrevious(ctx, options, received); err != nil {
			return before, err
		}
	}
	p, err := f.cursor.consume(meter{current, received})
	return pass{
		fresh: before.fresh + p.fresh, caughtUp: before.caughtUp || p.caughtUp, jumped: before.jumped || p.jumped && !before.caughtUp,
	}, err
}

func (f *Follower) readPrevious(ctx context.Context, options corev1.PodLogOptions, received func(int)) (pass, error) {
	previous, err := f.Open(ctx, options)
	if apierrors.IsBadRequest(err) {
		return pass{}, nil // there has been no restart
	} else if err != nil {
		return pass{}, err
	}
	defer func() { _ = previous.Close() }()
	p, err := f.cursor.consume(meter{previous, received})
	if isGone(err) {
		if f.currentState().Restarts > f.restartsRead && !f.readAfterExit {
			f.announceGap("the node has dropped the container's previous run")
		}
		return p, nil
	}
	if err == nil && p.caughtUp {
		f.cursor.endOpenLine()
	}
	return p, err
}

// meter reports each read's size.
type meter struct {
	io.Reader
	received func(int)
}

func (m meter) Read(buffer []byte) (int, error) {
	n, err := m.Reader.Read(buffer)
	m.received(n)
	return n, err
}
