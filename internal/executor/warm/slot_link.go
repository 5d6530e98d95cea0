package warm

import (
	"context"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/result"
)

const (
	// pingPeriod keeps the stream open, and tells the helper that its Job has not been abandoned.
	pingPeriod = 20 * time.Second
	// reachPatience is how long a running pod may stay out of reach before it is of no use.
	reachPatience = 10 * time.Second
)

// keepLinked opens the stream, and opens it again whenever it is cut.
func (s *slot) keepLinked(ctx context.Context, round Round) {
	client, created := round.Objects.For(func(result.Event) {}), time.Now()
	pod, err := s.findPod(ctx, client)
	if err != nil {
		s.edit(func() { s.trouble = err })
		return
	}
	s.edit(func() { s.pod, s.trouble = pod, nil })
	listener := helper.Listener{OnStatus: s.wake, OnOutput: func(output []byte) {
		s.edit(func() {
			if s.output != nil {
				s.output(output)
			}
		})
	}}
	var backoff kube.Backoff
	for lastHeard := time.Now(); ctx.Err() == nil; kube.Sleep(ctx, backoff.Next()) {
		link := helper.Dial(ctx, client, pod, s.config, listener)
		for _, err = link.Ask(ctx, wire.Request{}); err == nil; _, err = link.Ask(ctx, wire.Request{}) {
			s.edit(func() { s.link, s.trouble = link, nil })
			select {
			case <-time.After(pingPeriod):
			case <-link.Done:
			}
			lastHeard, backoff = time.Now(), kube.Backoff{}
			if time.Since(created) > longestHold && link.Status().Starts == 0 {
				s.stop()
			}
		}
		link.Close()
		s.edit(func() { s.link = nil })
		if apierrors.IsForbidden(err) {
			round.Helper.GiveUp(fault.Refused("run commands in the tests' pods", err))
		}
		if apierrors.IsForbidden(err) || time.Since(lastHeard) > reachPatience {
			s.edit(func() { s.trouble = fmt.Errorf("pod %s cannot be reached: %w", pod.Name, err) })
		}
	}
}

func (s *slot) findPod(ctx context.Context, client objects.Client) (*corev1.Pod, error) {
	s.mu.Lock()
	options := metav1.ListOptions{LabelSelector: batchv1.ControllerUidLabel + "=" + s.jobUID}
	s.mu.Unlock()
	list, err := objects.Call(ctx, client, "find the test's pod", func(ctx context.Context) (*corev1.PodList, error) {
		return client.Typed.CoreV1().Pods(s.job.Namespace).List(ctx, options)
	})
	if err != nil {
		return nil, err
	}
	if len(list.Items) != 1 {
		return nil, fmt.Errorf("its Job %s has %d pods", s.job.Name, len(list.Items))
	}
	return &list.Items[0], nil
}
