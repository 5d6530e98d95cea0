// Package check has what the tests that need no container share: http, assert and refused.
package check

import (
	"cmp"
	"context"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const (
	defaultWithin = 30 * time.Second
	// leastFirstTry keeps a short `within` and a slow connection from ending a check that was never made.
	leastFirstTry = 10 * time.Second
	// quietTime is how long a check may be unmet before the user is told.
	quietTime = 2 * time.Second
	// repeatTime keeps a finding that changes all the time, as one with a timestamp does, from flooding the output.
	repeatTime = 10 * time.Second
)

// Clock times one attempt of a check, and says what it is waiting for.
type Clock struct {
	// Within is how long the check may take to come true.
	Within time.Duration

	sink   result.Sink
	began  time.Time
	told   string
	toldAt time.Time
	// latest is what the check has found last.
	latest *result.Diagnosis
}

// Run calls judge, which starts the Clock once it is prepared. The test's own timeout ends it, as it would any test.
func Run(
	ctx context.Context, test executor.Test, sink result.Sink, judge func(context.Context, *Clock) (result.Verdict, error),
) (result.Verdict, error) {
	limited, timeout := ctx, time.Duration(test.Timeout)
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	clock := &Clock{Within: cmp.Or(time.Duration(test.Within), defaultWithin), sink: sink}
	verdict, err := judge(limited, clock)
	switch {
	case ctx.Err() != nil:
		return result.Verdict{Outcome: result.Cancelled}, nil
	case limited.Err() != nil:
		return diag.OutOfTime(diag.Ending{Timeout: timeout}, !clock.began.IsZero(), clock.latest), nil
	}
	return verdict, err
}

// Start returns the moment by which the check has to have come true.
func (c *Clock) Start() (deadline time.Time) {
	c.sink.Enter(result.Running)
	c.began = time.Now()
	return c.began.Add(c.Within)
}

// Pending notes what keeps the check from passing.
func (c *Clock) Pending(found diag.Check) {
	found.Trouble = diag.CheckPending
	c.latest = diag.Checked(found).Diagnosis
	isDue := time.Since(c.began) >= quietTime && time.Since(c.toldAt) >= repeatTime
	if isDue && c.told != c.latest.Cause {
		c.told, c.toldAt = c.latest.Cause, time.Now()
		c.sink(result.Event{Kind: result.Blocked, Diagnosis: c.latest})
	}
}

// Try is how one try of a check went.
type Try struct {
	// Found is nil if the check holds.
	Found *diag.Check
	// IsLast says that the check must not be tried again, or that this could not help.
	IsLast bool
}

// Poll tries until the check holds or its time has passed. The context of any try but the first ends then too.
func (c *Clock) Poll(ctx context.Context, try func(context.Context) (Try, error)) (result.Verdict, error) {
	tryCtx, cancelFirst := context.WithTimeout(ctx, max(c.Within, leastFirstTry))
	defer cancelFirst()
	ctx, cancel := context.WithDeadline(ctx, c.Start())
	defer cancel()
	var (
		backoff kube.Backoff
		latest  *diag.Check
	)
	for ; ; tryCtx = ctx {
		tried, err := try(tryCtx)
		// A try that the deadline has cut short says less than the one before it.
		isCutShort := ctx.Err() != nil && latest != nil
		switch {
		case err == nil && tried.Found == nil:
			return result.Verdict{Outcome: result.Passed}, nil
		case isCutShort:
		case err != nil:
			return result.Verdict{}, err
		case tried.IsLast:
			return diag.Checked(*tried.Found), nil
		default:
			latest = tried.Found
		}
		c.Pending(*latest)
		if !kube.Sleep(ctx, min(backoff.Next(), time.Second)) {
			latest.Waited = c.Within
			return diag.Checked(*latest), nil
		}
	}
}

// Invalid is the verdict on a check that asks for what cannot be.
func Invalid(err error) result.Verdict {
	return diag.Checked(diag.Check{Trouble: diag.CheckInvalid, Finding: err.Error()})
}

// Findings puts the first of some lines into the cause, and a screenful of the others into the evidence.
func Findings(trouble diag.CheckTrouble, lines []string) *diag.Check {
	const most = 15
	if len(lines) > most {
		lines = append(lines[:most:most], "and more")
	}
	return &diag.Check{Trouble: trouble, Finding: lines[0], Evidence: lines[1:]}
}
