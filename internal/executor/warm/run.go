package warm

import (
	"context"
	"errors"

	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/pkg/result"
)

// StaleImageError says that the test's image is older than its sources, and that its pod could not be given the newer files.
type StaleImageError struct {
	Artifact string
	// IsLasting says that a new image would fare no better.
	IsLasting bool
	Err       error
}

func (e *StaleImageError) Error() string { return e.Err.Error() }

// Run makes one attempt. Its error is executor.ErrNotHeld if the test has not begun, and a plain Job can run it.
// It is a *StaleImageError if that would run older code.
func (p *Pool) Run(ctx context.Context, test executor.Test, compose Compose, round Round, sink result.Sink) (result.Verdict, error) {
	wanted, err := describe(test, compose, round)
	build := wanted.target.Build
	if err == nil {
		var verdict result.Verdict
		if verdict, err = p.run(ctx, test, wanted, round, sink); err == nil {
			return verdict, nil
		}
	}
	if ctx.Err() != nil {
		return result.Verdict{Outcome: result.Cancelled}, nil
	}
	if build.Synced != nil {
		refused, _ := errors.AsType[*refusal](err)
		return result.Verdict{}, &StaleImageError{Artifact: build.Artifact, IsLasting: refused != nil && refused.isLasting, Err: err}
	}
	klog.FromContext(ctx).V(2).Info("Run as a plain Job", "test", test.Name, "why", err)
	return result.Verdict{}, executor.ErrNotHeld
}

type refusal struct {
	reason    string
	isLasting bool
}

func (r *refusal) Error() string { return "its pod cannot be given the files: " + r.reason }

// run fails only if the test has not begun.
func (p *Pool) run(ctx context.Context, test executor.Test, wanted *description, round Round, sink result.Sink) (result.Verdict, error) {
	err := errors.New("none was held for it")
	if s := p.take(wanted); s != nil {
		var verdict result.Verdict
		if verdict, err = newAttempt(s, test, wanted, round, sink).run(ctx); err == nil {
			return verdict, nil
		}
	}
	// A Job that is held only now is slower than a plain one, but faster than a build.
	if _, isRefused := errors.AsType[*refusal](err); wanted.target.Build.Synced == nil || isRefused || ctx.Err() != nil {
		return result.Verdict{}, err
	}
	s, err := p.start(ctx, wanted, round, false)
	if err != nil {
		return result.Verdict{}, err
	}
	return newAttempt(s, test, wanted, round, sink).run(ctx)
}
