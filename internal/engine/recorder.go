package engine

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/pkg/result"
)

// recorder tells the cluster of one test, in Kubernetes Events.
type recorder struct {
	client kubernetes.Interface
	test   string
	sink   result.Sink

	on      []corev1.ObjectReference
	pending sync.WaitGroup
}

// watch returns a sink that also records the test's start.
func (r *recorder) watch(ctx context.Context) result.Sink {
	return func(event result.Event) {
		if event.Kind == result.Created {
			if job := event.Resource; len(r.on) == 0 {
				r.on = []corev1.ObjectReference{{APIVersion: "batch/v1", Kind: job.Kind, Namespace: job.Namespace, Name: job.Name, UID: types.UID(job.UID)}}
			}
			for _, target := range r.on {
				r.record(ctx, kube.Event{On: target, Reason: "TestStarted", Message: fmt.Sprintf("Test %q started", r.test)})
			}
		}
		r.sink(event)
	}
}

// finish records the outcome, and returns once every Event is delivered or has failed.
func (r *recorder) finish(ctx context.Context, verdict result.Verdict) {
	r.pending.Wait()
	outcome := kube.Event{
		Warning: verdict.Outcome != result.Passed, Message: fmt.Sprintf("Test %q: %s", r.test, verdict.Outcome),
		Reason: map[result.Outcome]string{
			result.Passed: "TestPassed", result.Failed: "TestFailed", result.Error: "TestError", result.Cancelled: "TestCancelled",
		}[verdict.Outcome],
	}
	if d := verdict.Diagnosis; d != nil {
		if outcome.Message += ": " + d.Cause; d.Node != "" {
			outcome.On = kube.NodeReference(d.Node)
			r.record(ctx, outcome)
		}
	}
	for _, outcome.On = range r.on {
		r.record(ctx, outcome)
	}
	r.pending.Wait()
}

func (r *recorder) record(ctx context.Context, event kube.Event) {
	r.pending.Go(func() {
		if err := kube.CreateEvent(context.WithoutCancel(ctx), r.client, kube.Retry{}, event); err != nil {
			r.sink.Warnf("cannot record Event %s on %s %s: %v", event.Reason, event.On.Kind, event.On.Name, err)
		}
	})
}
