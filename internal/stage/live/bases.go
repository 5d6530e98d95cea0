package live

import (
	"context"
	"fmt"

	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/internal/sys/safe"
)

// baseCheck finds out whether a build would have taken another base image. It runs beside the round, which is usually the slower.
type baseCheck struct {
	// err is set before done is closed.
	err  error
	done chan struct{}
}

func checkBases(ctx context.Context, mirror *build.Mirror) *baseCheck {
	check := &baseCheck{done: make(chan struct{})}
	// A later round may need the answer, if this one is superseded.
	ctx = context.WithoutCancel(ctx)
	go func() {
		defer close(check.done)
		check.err = safe.Call(func() error { return mirror.CheckBases(ctx) })
	}()
	return check
}

// ConfirmBases is for a test that has just ended. It returns a *RebuildError if a sync has stood in for a build on another base image.
func (l *Loop) ConfirmBases(ctx context.Context) error {
	for _, each := range l.builds() {
		var check *baseCheck
		l.update(each.Artifact, func(a *artifact) { check = a.bases })
		if check == nil {
			continue
		}
		select {
		case <-check.done:
		case <-ctx.Done():
			return ctx.Err()
		}
		if check.err != nil {
			return l.Rebuild(fmt.Errorf("%s: %w", each.Artifact, check.err), false, each.Artifact)
		}
	}
	return nil
}
