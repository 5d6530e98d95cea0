package application

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/podlog"
	"github.com/verify/verify/internal/sys/safe"
)

// awaitLastCrashes is for when the tests have ended. It waits until the pods' status has caught up with their nodes,
// since the last test may have caused a crash. It describes the containers for which the client's patience was not enough.
func (w *Watch) awaitLastCrashes(ctx context.Context, client objects.Client) (unreported []string, err error) {
	began := time.Now()
	for {
		if err := w.look(ctx, client); err != nil {
			return nil, err
		}
		if w.record.allRestarts() > *w.rules.MaxRestarts {
			return nil, nil
		}
		if len(unreported) > 0 && time.Since(began) > client.Retry("").Limit() {
			return unreported, nil
		}
		earlier := unreported
		unreported, err = w.askNodes(ctx, client)
		if len(unreported) == 0 || err != nil {
			return nil, err
		}
		if len(earlier) == 0 {
			w.sink.Progressf("waiting: %s", unreported[0])
		}
	}
}

// askNodes describes the containers that have stopped, although the latest snapshot shows them running.
func (w *Watch) askNodes(ctx context.Context, client objects.Client) (stopped []string, err error) {
	began := time.Now()
	running := slices.DeleteFunc(logsIn(w.record.last), func(log logOf) bool {
		return log.status.State.Running == nil || log.pod.DeletionTimestamp != nil
	})
	type answer struct {
		hasStopped bool
		err        error
	}
	answers := make([]answer, len(running))
	var group errgroup.Group
	group.SetLimit(mostStreams)
	for i, log := range running {
		group.Go(func() error {
			return safe.Call(func() error {
				answers[i].hasStopped, answers[i].err = log.hasStopped(ctx, client)
				return nil
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// A kubelet that could not be asked still gets the time that an idle one needs to report a crash.
	kube.Sleep(ctx, podlog.StopLag-time.Since(began))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for i, log := range running {
		switch {
		case answers[i].err != nil:
			text := fmt.Sprintf("a crash at the end of the tests may be missed: %v", answers[i].err)
			if w.record.warn("a node cannot be asked", text) {
				w.sink.Warnf("%s", text)
			}
		case answers[i].hasStopped:
			stopped = append(stopped, fmt.Sprintf("container %q of pod %s has stopped, and its node has not reported why", log.Name, log.pod.Name))
		}
	}
	return stopped, nil
}

// hasStopped rides out faults. It is false for a pod that has gone, which the next look sees.
func (l logOf) hasStopped(ctx context.Context, client objects.Client) (bool, error) {
	open := func(ctx context.Context, options corev1.PodLogOptions) (io.ReadCloser, error) {
		return l.open(ctx, client, options)
	}
	hasStopped, err := objects.Call(ctx, client, "read the log of pod "+l.pod.Name, func(ctx context.Context) (bool, error) {
		return podlog.HasStopped(ctx, open, l.status)
	})
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return hasStopped, err
}
