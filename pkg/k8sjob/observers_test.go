package k8sjob

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/rest"

	"github.com/verify/verify/pkg/result"
)

// emptyCluster lists nothing, keeps watches open, and refuses every Job.
type emptyCluster struct {
	reads, watching atomic.Int32
	panics          atomic.Bool
}

func (c *emptyCluster) RoundTrip(request *http.Request) (*http.Response, error) {
	if c.panics.Load() {
		panic("boom")
	}
	response := &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader("{}")),
	}
	if request.Method != http.MethodGet {
		response.StatusCode = http.StatusUnprocessableEntity
		return response, nil
	}
	c.reads.Add(1)
	if request.URL.Query().Get("watch") == "true" {
		body, events := io.Pipe()
		response.Body = body
		c.watching.Add(1)
		context.AfterFunc(request.Context(), func() {
			c.watching.Add(-1)
			_ = events.Close()
		})
	}
	return response, nil
}

func (c *emptyCluster) want(t *testing.T, when string, reads, watching int32) {
	t.Helper()
	synctest.Wait()
	if c.reads.Load() != reads || c.watching.Load() != watching {
		t.Errorf("%s: %d reads and %d open watches, want %d and %d", when, c.reads.Load(), c.watching.Load(), reads, watching)
	}
}

// onEmptyCluster runs the test on a simulated clock.
func onEmptyCluster(t *testing.T, test func(*testing.T, *emptyCluster, *Runner)) {
	synctest.Test(t, func(t *testing.T) {
		cluster := &emptyCluster{}
		r, err := NewRunner(&rest.Config{Host: "http://127.0.0.1:1", Transport: cluster}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		test(t, cluster, r)
	})
}

func planOfRun(t *testing.T, runID string) *Plan {
	t.Helper()
	plan, err := Compose(Spec{Name: "test", RunID: runID, Suffix: NewID(), Container: []byte(`{"image": "busybox"}`)})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// readsOfObserver is a list and a watch each of Jobs, pods and Events.
const readsOfObserver = 6

func TestRunsThatFollowEachOtherShareWatchesAndThenTheRunnerIsIdle(t *testing.T) {
	onEmptyCluster(t, func(t *testing.T, cluster *emptyCluster, r *Runner) {
		// With the linger this stays short of resyncPeriod, after which there would be more reads anyway.
		for range 3 {
			r.Run(t.Context(), planOfRun(t, "one"), nil)
			time.Sleep(2 * time.Second)
		}
		cluster.want(t, "between Runs", readsOfObserver, 3)
		time.Sleep(time.Hour)
		cluster.want(t, "long after them", readsOfObserver, 0)
		if len(r.observers.shared) != 0 {
			t.Errorf("%d observers are still held", len(r.observers.shared))
		}
		r.Run(t.Context(), planOfRun(t, "one"), nil)
		cluster.want(t, "in the next round", 2*readsOfObserver, 3)
	})
}

func TestPrepareServesTheNextRunAndLeaksNothingWithoutOne(t *testing.T) {
	onEmptyCluster(t, func(t *testing.T, cluster *emptyCluster, r *Runner) {
		r.Prepare(planOfRun(t, "used"))
		r.Prepare(planOfRun(t, "unused"))
		cluster.want(t, "after Prepare", 2*readsOfObserver, 6)
		r.Run(t.Context(), planOfRun(t, "used"), nil)
		cluster.want(t, "after Run", 2*readsOfObserver, 6)
		time.Sleep(time.Hour)
		cluster.want(t, "long after", 2*readsOfObserver, 0)
	})
}

func TestWatchesInUseOutlastTheLinger(t *testing.T) {
	onEmptyCluster(t, func(t *testing.T, cluster *emptyCluster, r *Runner) {
		plan := planOfRun(t, "one")
		r.Prepare(plan)
		_, release := r.observe(t.Context(), scopeOf(plan.Job))
		defer release()
		r.Run(t.Context(), plan, nil)
		time.Sleep(observerLinger + time.Second)
		cluster.want(t, "with one user left", readsOfObserver, 3)
	})
}

func TestAWatchThatPanicsFailsItsRunAndIsReplacedForTheNext(t *testing.T) {
	onEmptyCluster(t, func(t *testing.T, cluster *emptyCluster, r *Runner) {
		cluster.panics.Store(true)
		if verdict := r.Run(t.Context(), planOfRun(t, "one"), nil); verdict.Outcome != result.Error || !verdict.IsInternalError() {
			t.Errorf("got %+v", verdict)
		}
		synctest.Wait()
		cluster.panics.Store(false)
		if verdict := r.Run(t.Context(), planOfRun(t, "one"), nil); verdict.IsInternalError() {
			t.Errorf("the next Run got %+v", verdict.Diagnosis)
		}
		cluster.want(t, "after the next Run", readsOfObserver, 3)
	})
}
