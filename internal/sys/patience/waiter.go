// Package patience decides how long to wait for what is blocked.
package patience

import (
	"time"

	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const (
	// SettleTime is how long a routine step may take before it counts as a wait.
	SettleTime = 5 * time.Second
	// maxControllerBackoff is the longest that the Job controller waits before it tries a refused pod again.
	maxControllerBackoff = time.Minute
)

// Waiter tells the user what a test is waiting for, and decides when it has waited enough.
type Waiter struct {
	Patience time.Duration
	Sink     result.Sink

	current *result.Diagnosis
	// since is when current's code began, and checked the time of the last call.
	since, checked time.Time
	// counting says that the time since checked uses up patience.
	counting bool
	// spent is the patience used since the test last ran unblocked. Progress only
	// pauses it, or a pull that keeps failing slowly would never use it up.
	spent time.Duration
	// queued is the time spent behind the run's own tests.
	queued time.Duration
	told   map[string]bool
}

// Check takes what blocks the test now, which may be nothing, and reports whether to give up.
// busy says that the cluster is at work on the run's other tests, which excuses a slow routine step.
func (w *Waiter) Check(now time.Time, d *result.Diagnosis, busy bool) (giveUp bool) {
	if w.counting {
		w.spent += now.Sub(w.checked)
	} else if diag.QueuedForQuota(w.current) {
		w.queued += now.Sub(w.checked)
	}
	if d == nil {
		*w = Waiter{Patience: w.Patience, Sink: w.Sink}
		return false
	}
	if w.current == nil || w.current.Code != d.Code {
		w.since = now
	}
	routine := diag.Routine(d)
	settled := !routine || now.Sub(w.since) >= SettleTime
	w.current, w.checked, w.counting = d, now, d.State == result.MayHeal && settled && (!routine || !busy)
	if d.State == result.Hopeless {
		return true
	}
	if settled && !w.told[d.Cause] {
		if w.told == nil {
			w.told = map[string]bool{}
		}
		w.told[d.Cause] = true
		w.Sink(result.Event{Kind: result.Blocked, Diagnosis: d})
	}
	// The controller's pause between tries doubles, so it is at most as long as the queueing was.
	return w.counting && w.spent >= w.Patience+min(w.queued, maxControllerBackoff)
}
