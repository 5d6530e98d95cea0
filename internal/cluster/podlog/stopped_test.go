package podlog

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// answer is how a node serves one request for a log.
type answer func(context.Context) (io.ReadCloser, error)

func sends(text string) answer {
	return func(context.Context) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
}

func refuses(err error) answer {
	return func(context.Context) (io.ReadCloser, error) { return nil, err }
}

func endsAfter(delay time.Duration) answer {
	return func(ctx context.Context) (io.ReadCloser, error) {
		stream, node := io.Pipe()
		time.AfterFunc(delay, func() { _ = node.Close() })
		context.AfterFunc(ctx, func() { _ = node.CloseWithError(ctx.Err()) })
		return stream, nil
	}
}

func TestHasStopped(t *testing.T) {
	started := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	lineAt := func(offset time.Duration) answer {
		return sends(started.Add(offset).Format(time.RFC3339Nano) + " bye\n")
	}
	staysOpen, noSuchRun := endsAfter(time.Hour), refuses(apierrors.NewBadRequest("container not found"))
	removed := sends("unable to retrieve container logs for containerd://1")
	for _, c := range []struct {
		name              string
		restarts          int32
		current, previous answer
		want, wantsError  bool
	}{
		{name: "running", current: staysOpen, previous: noSuchRun},
		{name: "stopped before", current: sends(""), want: true},
		{name: "stopped by the third answer", current: endsAfter(2 * time.Second), want: true},
		{name: "stopped and removed", current: removed, want: true},
		{name: "waiting to start", current: noSuchRun, want: true},
		{name: "restarted for the first time", current: staysOpen, previous: sends(""), want: true},
		{name: "restarted again", restarts: 1, current: staysOpen, previous: lineAt(time.Minute), want: true},
		{name: "a known restart", restarts: 1, current: staysOpen, previous: lineAt(-time.Minute)},
		{name: "a known restart within the second", restarts: 1, current: staysOpen, previous: lineAt(300 * time.Millisecond)},
		{name: "a known restart whose log is gone", restarts: 1, current: staysOpen, previous: removed},
		{name: "the node cannot follow", current: sends("failed to create fsnotify watcher: too many open files"), wantsError: true},
		{name: "the node is down", current: refuses(errors.New("no route to host")), wantsError: true},
		{name: "the node goes down", current: staysOpen, previous: refuses(errors.New("no route to host")), wantsError: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				open := func(ctx context.Context, options corev1.PodLogOptions) (io.ReadCloser, error) {
					if options.Previous {
						return c.previous(ctx)
					}
					return c.current(ctx)
				}
				status := corev1.ContainerStatus{RestartCount: c.restarts}
				status.State.Running = &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(started)}
				got, err := HasStopped(t.Context(), open, status)
				if got != c.want || (err != nil) != c.wantsError {
					t.Errorf("got %t and the error %v", got, err)
				}
			})
		})
	}
}
