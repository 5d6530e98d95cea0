package application

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const (
	// watchPause is the least time between two looks that no test has asked for.
	watchPause = 2 * time.Second
	// pausePerLook stretches that time for an application that takes long to read.
	pausePerLook = 10
)

// Watch follows the application while the tests run. Its methods may be called concurrently.
type Watch struct {
	// Rerouted are the Services whose pods were new when the application was checked.
	Rerouted []*corev1.Service

	sink  result.Sink
	stop  context.CancelFunc
	rules config.ApplicationRules
	// logs is nil unless a rule is about them.
	logs *logScan
	// turn is held by whoever uses the fields below it. Unlike a mutex, it can be waited for under a context.
	turn chan struct{}

	looker *looker
	record *record
	// began, took and err are of the latest look that a test can rely on.
	began time.Time
	took  time.Duration
	err   error
}

// Start looks at the application from time to time, until Stop is called.
func (w *Watch) Start(ctx context.Context, client objects.Client) {
	ctx, w.stop = context.WithCancel(context.WithoutCancel(ctx))
	// These looks are extras, so they neither wait out an outage nor tell of it.
	client = client.For(func(result.Event) {})
	client.Patience = 0
	safe.Go(ctx, func() {
		for pause := watchPause; kube.Sleep(ctx, pause); {
			w.inTurn(ctx, func() {
				_ = w.look(ctx, client) // the look after the next test reports a lasting failure
				pause = max(watchPause, pausePerLook*w.took)
			})
		}
	})
}

func (w *Watch) inTurn(ctx context.Context, do func()) {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
		do()
	case <-ctx.Done():
	}
}

func (w *Watch) look(ctx context.Context, client objects.Client) error {
	began := time.Now()
	seen, err := w.looker.look(ctx, client)
	if err != nil {
		return err
	}
	w.began, w.took, w.err = began, time.Since(began), nil
	if w.logs != nil {
		w.logs.follow(client, seen)
	}
	for _, text := range w.record.add(seen) {
		w.sink.Warnf("%s", text)
	}
	for _, each := range seen.workloads {
		ready.ShowCrashes(ctx, client.For(w.sink), each.pods)
	}
	return nil
}

// Confirm is for a test that has just ended. It returns nil once it has seen that no rival has put its version there by now.
// isVoid tells that from an application that could not be read. Tests that end together share a look.
func (w *Watch) Confirm(ctx context.Context, client objects.Client) (isVoid bool, err error) {
	ended := time.Now()
	w.inTurn(ctx, func() {
		if w.record.rival == nil && !w.began.After(ended) {
			began := time.Now()
			if err := w.look(ctx, client); err != nil && ctx.Err() == nil {
				w.began, w.err = began, err
			}
		}
		isVoid, err = w.record.rival != nil, w.err
		if isVoid {
			err = replaced(*w.record.rival)
		}
	})
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	return isVoid, err
}

// Outcome is what a watch has seen.
type Outcome struct {
	// Tested is nil for an application with no pods, to which nothing has happened.
	Tested *result.Tested
	// Changed lists the objects that someone else has changed.
	Changed []owner.Key
	// Err is set if a rival has.
	Err error
}

// Stop ends the watch.
func (w *Watch) Stop() (outcome Outcome) {
	w.stop()
	w.inTurn(context.Background(), func() {
		if w.logs != nil {
			w.logs.close()
		}
		outcome = Outcome{Tested: w.record.tested(), Changed: w.record.changed}
		if rival := w.record.rival; rival != nil {
			outcome.Err = replaced(*rival)
		}
	})
	return outcome
}

func replaced(c change) error { return &fault.Error{Diagnosis: diag.ApplicationReplaced(c.text)} }
