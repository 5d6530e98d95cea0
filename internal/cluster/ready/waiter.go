package ready

import (
	"time"

	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// normalStart is how long probes may fail before that is news. It is the default period of a probe, and some time for the kubelet.
const normalStart = 15 * time.Second

// Waiter is a patience.Waiter that keeps quiet about the probes that fail while an application starts. They still use up patience.
type Waiter struct {
	waiter patience.Waiter
	sink   result.Sink
	// failingSince is when a probe was first seen to fail, and told has the causes that the user has been told of.
	failingSince time.Time
	told         map[string]bool
}

// NewWaiter is given the patience with what may heal.
func NewWaiter(limit time.Duration, sink result.Sink) *Waiter {
	allButProbes := func(event result.Event) {
		if !diag.ProbeFailing(event.Diagnosis) {
			sink(event)
		}
	}
	return &Waiter{waiter: patience.Waiter{Patience: limit, Sink: allButProbes}, sink: sink, told: map[string]bool{}}
}

// Check takes what blocks the wait now, and reports whether to give up.
func (w *Waiter) Check(now time.Time, d *result.Diagnosis) (giveUp bool) {
	if diag.ProbeFailing(d) {
		w.noteProbe(now, d)
	}
	return w.waiter.Check(now, d, false)
}

func (w *Waiter) noteProbe(now time.Time, d *result.Diagnosis) {
	if w.failingSince.IsZero() {
		w.failingSince = now
	}
	if now.Sub(w.failingSince) >= normalStart && !w.told[d.Cause] {
		w.told[d.Cause] = true
		w.sink(result.Event{Kind: result.Blocked, Diagnosis: d})
	}
}
