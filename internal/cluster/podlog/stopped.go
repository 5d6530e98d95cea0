package podlog

import (
	"context"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/sys/lines"
)

// StopLag is how long a followed log has to stay open for its container to count as running.
// The kubelet asks the runtime at once and then every second, so this covers three answers.
const StopLag = 2500 * time.Millisecond

// HasStopped asks the node whether a container has stopped, although its status says that it is running.
// A busy kubelet can be far behind with a pod's status, but it serves logs from what it knows by now.
func HasStopped(ctx context.Context, open Opener, status corev1.ContainerStatus) (bool, error) {
	hasEnded, err := followingEnds(ctx, open)
	if hasEnded || err != nil {
		return hasEnded, err
	}
	// The log that stayed open may be that of the container's next run.
	return hasRestarted(ctx, open, status)
}

func followingEnds(ctx context.Context, open Opener) (bool, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := open(ctx, corev1.PodLogOptions{Follow: true, Timestamps: true, TailLines: new(int64(0))})
	if apierrors.IsBadRequest(err) {
		return true, nil // the kubelet has no run of it to show
	}
	if err != nil {
		return false, err
	}
	defer func() { _ = stream.Close() }()
	longEnough := time.AfterFunc(StopLag, cancel)
	_, err = newestTime(stream)
	stayedOpen := !longEnough.Stop()
	switch {
	case stayedOpen:
		return false, nil
	case err == nil || isGone(err):
		return true, nil
	}
	return false, err
}

// hasRestarted reports whether the node has a previous run of the container that the status does not know of.
func hasRestarted(ctx context.Context, open Opener, status corev1.ContainerStatus) (bool, error) {
	stream, err := open(ctx, corev1.PodLogOptions{Previous: true, Timestamps: true, TailLines: new(int64(1))})
	if apierrors.IsBadRequest(err) {
		return false, nil // there is none
	}
	if err != nil {
		return false, err
	}
	defer func() { _ = stream.Close() }()
	if status.RestartCount == 0 && status.LastTerminationState.Terminated == nil {
		return true, nil
	}
	printed, err := newestTime(stream)
	if isGone(err) {
		return false, nil
	}
	// A status gives its times to the second.
	startedBy := status.State.Running.StartedAt.Add(time.Second)
	return printed.After(startedBy), err
}

// newestTime reads a log to its end. The time is zero for an empty one.
func newestTime(stream io.Reader) (time.Time, error) {
	c := cursor{out: lines.New(func(string, bool) {})}
	_, err := c.consume(stream)
	return c.anchor, err
}
