package kube

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/klog/v2"

	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

const (
	// StallNotice is how long trouble may last before the user hears of it.
	StallNotice = 3 * time.Second
	// leastPatience keeps a short --patience from turning one blip into an error.
	leastPatience = 5 * time.Second
	// firstAttemptLimit ends a request that hangs. It doubles, for servers that are only slow.
	firstAttemptLimit = 10 * time.Second
)

var errNoAnswer = fmt.Errorf("the server has not answered: %w", os.ErrDeadlineExceeded)

// Retry repeats calls that fail for transient reasons.
type Retry struct {
	// Patience is how long to keep trying.
	Patience time.Duration
	// Stalled, if set, is told once of a call that is taking long. It may be called from another goroutine.
	Stalled func(error)
}

// Telling is a Retry that tells sink of a stall. The action reads like "create the Job".
func Telling(patience time.Duration, action string, sink result.Sink) Retry {
	return Retry{Patience: patience, Stalled: func(err error) {
		sink(result.Event{Kind: result.Blocked, Diagnosis: diag.Refused(action, err, diag.Siblings{})})
	}}
}

// Limit is how long r keeps trying.
func (r Retry) Limit() time.Duration { return max(r.Patience, leastPatience) }

// Do calls until it succeeds, fails for good, or has been tried for long enough.
// The error is then the last real one, not that of a deadline.
func (r Retry) Do(ctx context.Context, call func(context.Context) error) error {
	var (
		began    = time.Now()
		backoff  Backoff
		limit    = firstAttemptLimit
		renewed  bool
		last     = errNoAnswer
		troubles = newStallTimer(ctx, r.Stalled)
	)
	defer troubles.stop()
	for {
		attemptCtx, cancel := context.WithTimeout(ctx, limit)
		reply, err := Attempt(attemptCtx, call)
		hung := attemptCtx.Err() != nil && statusCode(err) == 0
		cancel()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil && !errors.Is(last, errNoAnswer):
			return last
		case ctx.Err() != nil:
			return err
		case IsLoggingIn(err):
			// The login has a limit of its own, and the server has not been tried yet.
			last, began = err, time.Now()
		case hung:
			if errors.Is(last, errNoAnswer) || IsLoggingIn(last) {
				last = fmt.Errorf("after %s, %w", limit, errNoAnswer)
			}
			limit *= 2
		case apierrors.IsUnauthorized(err) && reply.renewable && !renewed:
			// client-go has renewed them before it returned, which may have taken a login.
			last, renewed, began = err, true, time.Now()
		case Transient(err):
			last = err
		default:
			return err
		}
		troubles.note(last)
		delay := backoff.After(reply, err)
		klog.FromContext(ctx).V(2).Info("API call failed", "error", err, "retryIn", delay)
		if time.Since(began)+delay > r.Limit() || !Sleep(ctx, delay) {
			return last
		}
	}
}

// Fetch is Do for a call that returns something.
func Fetch[T any](ctx context.Context, r Retry, call func(context.Context) (T, error)) (T, error) {
	var value T
	err := r.Do(ctx, func(ctx context.Context) (err error) {
		value, err = call(ctx)
		return err
	})
	return value, err
}

// Backoff yields growing delays with jitter. Its zero value is ready.
type Backoff struct{ ceiling time.Duration }

// Next is the next delay.
func (b *Backoff) Next() time.Duration {
	b.ceiling = min(max(2*b.ceiling, 50*time.Millisecond), 2*time.Second)
	return b.ceiling/2 + rand.N(b.ceiling/2) //nolint:gosec // jitter needs no secrecy
}

// After is Next, plus any wait that the server asked for.
func (b *Backoff) After(reply *Reply, err error) time.Duration {
	seconds, _ := apierrors.SuggestsClientDelay(err)
	return b.Next() + max(reply.retryAfter, time.Duration(seconds)*time.Second)
}

// Sleep waits, and is false if ctx ended first.
func Sleep(ctx context.Context, delay time.Duration) bool {
	timer := time.NewTimer(delay)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}
