package job

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/result"
)

var outcomeReasons = map[result.Outcome]string{
	result.Passed: "TestPassed", result.Failed: "TestFailed", result.Error: "TestError", result.Cancelled: "TestCancelled",
}

// clusterEvents tells the cluster of one attempt, in Kubernetes Events.
type clusterEvents struct {
	attempt executor.Attempt
	test    string
	// targets get the Events. Without any, the Job does.
	targets []corev1.ObjectReference
	pending sync.WaitGroup
}

// announceStart returns a sink that also sends the Event for the test's start.
func (c *clusterEvents) announceStart(ctx context.Context) result.Sink {
	return func(event result.Event) {
		if event.Kind == result.Created {
			if len(c.targets) == 0 {
				c.targets = append(c.targets, referenceTo(*event.Resource))
			}
			c.send(ctx, kube.Event{Reason: "TestStarted", Message: fmt.Sprintf("Test %q started", c.test)}, c.targets...)
		}
		c.attempt.Sink(event)
	}
}

func referenceTo(job result.Resource) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: "batch/v1", Kind: job.Kind, Namespace: job.Namespace, Name: job.Name, UID: types.UID(job.UID)}
}

// announceEnd returns once every Event is delivered or has failed.
func (c *clusterEvents) announceEnd(ctx context.Context, verdict result.Verdict) {
	c.pending.Wait()
	event := kube.Event{
		Warning: verdict.Outcome != result.Passed,
		Reason:  outcomeReasons[verdict.Outcome],
		Message: fmt.Sprintf("Test %q: %s", c.test, verdict.Outcome),
	}
	if diagnosis := verdict.Diagnosis; diagnosis != nil {
		event.Message += ": " + c.attempt.Mask(diagnosis.Cause)
		if diagnosis.Node != "" {
			c.send(ctx, event, kube.NodeReference(diagnosis.Node))
		}
	}
	c.send(ctx, event, c.targets...)
	c.pending.Wait()
}

func (c *clusterEvents) send(ctx context.Context, event kube.Event, targets ...corev1.ObjectReference) {
	for _, target := range targets {
		own := event
		own.On = target
		c.pending.Go(safe.Func(ctx, func() {
			err := kube.CreateEvent(context.WithoutCancel(ctx), c.attempt.Objects.Typed, kube.Retry{}, own)
			if err != nil {
				c.attempt.Sink.Warnf("cannot record Event %s on %s %s: %v", own.Reason, target.Kind, target.Name, err)
			}
		}))
	}
}
