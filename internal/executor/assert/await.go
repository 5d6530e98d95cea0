package assert

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/observe"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/check"
	"github.com/verify/verify/internal/source/expression"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const (
	// readPause is the time between the reads that stand in for a watch which is refused, or has died without a sign.
	readPause = time.Second
	// catchUpPause is how long a watch gets to show what a read has shown.
	catchUpPause = 20 * time.Millisecond
)

// waiting is one attempt of a test. The watches say when to look, and only a read decides a pass:
// a watch may still show what was there before an earlier test changed it.
type waiting struct {
	executor.Attempt
	views []*view
	inbox inbox
	// hold is the longest holdsFor, and heldSince is when all claims were seen to be true. It is zero until they are, and after a gap.
	hold      time.Duration
	heldSince time.Time
	hasHeld   bool
}

// reading is what the API server says of all the claims.
type reading struct {
	findings []*finding
	// isShown says that the watches of the claims that have to hold have caught up with it.
	isShown bool
}

func await(ctx context.Context, claims []*claim, attempt executor.Attempt, clock *check.Clock) (result.Verdict, error) {
	w := &waiting{Attempt: attempt, inbox: inbox{hasMail: make(chan struct{}, 1)}}
	for _, c := range claims {
		w.views = append(w.views, &view{claim: c})
		w.hold = max(w.hold, time.Duration(c.HoldsFor))
	}
	deadline := clock.Start()
	for isFirst := true; ; isFirst = false {
		isOverdue := time.Now().After(w.extended(deadline))
		read, err := w.read(ctx)
		if err != nil {
			return result.Verdict{}, err
		}
		if verdict := w.decide(ctx, read); verdict != nil {
			return *verdict, nil
		}
		if isOverdue {
			return w.giveUp(ctx, read, clock.Within), nil
		}
		if len(read.findings) > 0 {
			clock.Pending(*summary(diag.CheckPending, read.findings))
		}
		// A test that holds at once needs no watch.
		if isFirst {
			defer w.follow(ctx)()
		}
		if verdict, err := w.awaitNews(ctx, w.nextRead(read, deadline)); verdict != nil || err != nil {
			return *verdict, err
		}
	}
}

// extended adds the time to hold, and to do so once more after a gap in a watch.
func (w *waiting) extended(deadline time.Time) time.Time {
	if w.hasHeld {
		return deadline.Add(2 * w.hold)
	}
	return deadline
}

func (w *waiting) follow(ctx context.Context) (stop func()) {
	var stops []func()
	for _, v := range w.views {
		stops = append(stops, w.Observer.Follow(ctx, w.Objects, v.claim.ref, func(update observe.Update) { w.inbox.put(letter{v, update}) }))
	}
	return func() {
		for _, stop := range stops {
			stop()
		}
	}
}

func (w *waiting) read(ctx context.Context) (reading, error) {
	read := reading{isShown: true}
	for _, v := range w.views {
		picked, err := w.Observer.Read(ctx, w.Objects, v.claim.ref)
		if err != nil {
			return read, err
		}
		if found := v.claim.judge(ctx, picked); found != nil {
			read.findings = append(read.findings, found)
		}
		read.isShown = read.isShown && (v.claim.HoldsFor == 0 || v.shows(picked))
	}
	return read, nil
}

// decide returns nil if there is more to wait for.
func (w *waiting) decide(ctx context.Context, read reading) *result.Verdict {
	// What the watches have shown in the meantime may have come and gone.
	if broken, _ := w.takeUpdates(ctx); broken != nil {
		return new(w.broken(ctx, broken))
	}
	for _, found := range read.findings {
		if errors.Is(found.trouble, expression.ErrTooCostly) {
			return new(diag.Checked(*summary(diag.CheckInvalid, []*finding{found})))
		}
		if w.mustHold(found.claim) {
			return new(w.broken(ctx, found))
		}
	}
	switch {
	case len(read.findings) > 0:
	case w.hold == 0, read.isShown && !w.heldSince.IsZero() && time.Since(w.heldSince) >= w.hold:
		return &result.Verdict{Outcome: result.Passed}
	case read.isShown && w.heldSince.IsZero() && w.areHeldInView():
		if !w.hasHeld {
			w.Sink.Progressf("true now, and has to stay so for %s", w.hold)
		}
		w.heldSince, w.hasHeld = time.Now(), true
	}
	return nil
}

func (w *waiting) mustHold(c *claim) bool {
	hold := time.Duration(c.HoldsFor)
	if hold == 0 || w.heldSince.IsZero() {
		return false
	}
	// The longest lasts until the read that decides.
	return hold == w.hold || time.Since(w.heldSince) <= hold
}

func (w *waiting) areHeldInView() bool {
	return !slices.ContainsFunc(w.views, func(v *view) bool { return v.claim.HoldsFor > 0 && !v.holds() })
}

// takeUpdates returns the first finding on a claim that has to hold.
func (w *waiting) takeUpdates(ctx context.Context) (broken *finding, hasNews bool) {
	for _, l := range w.inbox.takeAll() {
		if !l.to.take(ctx, l.update) {
			continue
		}
		hasNews = true
		switch isGap := l.update.Changed == nil; {
		case !w.mustHold(l.to.claim):
		case l.to.found != nil:
			return l.to.found, true
		case isGap:
			w.heldSince = time.Time{}
		}
	}
	return nil, hasNews
}

func (w *waiting) nextRead(read reading, deadline time.Time) time.Time {
	now := time.Now()
	moments := []time.Time{now.Add(readPause), w.extended(deadline)}
	if !w.heldSince.IsZero() && len(read.findings) == 0 {
		moments = append(moments, slices.MaxFunc([]time.Time{w.heldSince.Add(w.hold), now.Add(catchUpPause)}, time.Time.Compare))
	}
	return slices.MinFunc(moments, time.Time.Compare)
}

// awaitNews returns at that moment, or as soon as the watches show every claim to be true. It has a verdict only if they show more.
func (w *waiting) awaitNews(ctx context.Context, until time.Time) (*result.Verdict, error) {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return &result.Verdict{}, ctx.Err()
		case <-timer.C:
			return nil, nil
		case <-w.inbox.hasMail:
		}
		broken, hasNews := w.takeUpdates(ctx)
		if broken != nil {
			return new(w.broken(ctx, broken)), nil
		}
		for _, v := range w.views {
			if v.claim.HoldsFor > 0 && v.blind != nil && !kube.Transient(v.blind) {
				return &result.Verdict{}, fault.Refused(fmt.Sprintf("watch %s, as holdsFor needs", v.claim.ref), v.blind)
			}
		}
		if hasNews && !slices.ContainsFunc(w.views, func(v *view) bool { return !v.holds() }) {
			return nil, nil
		}
	}
}

func (w *waiting) broken(ctx context.Context, found *finding) result.Verdict {
	trouble := diag.CheckBroken
	if found.trouble != nil {
		trouble = diag.CheckInvalid
	}
	outcome := summary(trouble, []*finding{found})
	held := time.Since(w.heldSince).Round(100 * time.Millisecond)
	outcome.Finding = fmt.Sprintf("it held for only %s of %s: %s", held, time.Duration(found.claim.HoldsFor), outcome.Finding)
	return w.explained(ctx, *outcome, []*finding{found})
}

func (w *waiting) giveUp(ctx context.Context, read reading, within time.Duration) result.Verdict {
	if len(read.findings) == 0 {
		return diag.Checked(diag.Check{
			Trouble: diag.CheckNotMade, Finding: fmt.Sprintf("it is true now, but could not be watched for %s without a gap", w.hold),
			Evidence: []string{"holdsFor needs the right to watch, and a connection that lasts"},
		})
	}
	trouble := diag.CheckInvalid
	if slices.ContainsFunc(read.findings, func(f *finding) bool { return f.trouble == nil }) {
		trouble = diag.CheckUnmet
	}
	outcome := summary(trouble, read.findings)
	outcome.Waited = within
	return w.explained(ctx, *outcome, read.findings)
}

func summary(trouble diag.CheckTrouble, findings []*finding) *diag.Check {
	var lines []string
	for _, found := range findings {
		lines = append(lines, found.lines...)
	}
	return check.Findings(trouble, lines)
}

// explained adds the diagnosis of the first workload that is at fault and not ready.
func (w *waiting) explained(ctx context.Context, outcome diag.Check, findings []*finding) result.Verdict {
	verdict := diag.Checked(outcome)
	for _, found := range findings {
		if found.culprit == nil {
			continue
		}
		trouble := ready.Trouble(ctx, w.Objects, found.claim.ref.One(found.culprit), found.culprit)
		if trouble.Diagnosis != nil {
			return trouble.AddTo(ctx, verdict)
		}
	}
	return verdict
}
