// Package creation creates an object at most once, however many requests that takes and whichever replies are lost.
package creation

import (
	"context"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
)

// Grace is how long a request in flight may take after a cancellation.
// Cut off, it could land after the clean-up has looked for the object.
const Grace = 5 * time.Second

// Creation remembers what is known of one object's creation. Its zero value is ready.
type Creation struct {
	// MayExist says that a request may have been carried out, so the clean-up has to look for the object.
	MayExist bool
	// FirstSent is when the first such request was sent.
	FirstSent time.Time
	// Unanswered says that a request was given up on, and could yet land.
	Unanswered bool
}

// Requests are the two calls that differ from one kind of object to another.
type Requests struct {
	// Send asks once for the object to be created. The name is fixed, so a repeat cannot make a second object.
	Send func(ctx context.Context) error
	// HasLanded reports whether an earlier request created the object, now that a repeat has been refused.
	// The refusal need not be AlreadyExists: admission runs first, and may refuse the repeat for the quota that the object itself took.
	HasLanded func(ctx context.Context, refusal error) (bool, error)
}

// Do returns nil once the object exists. It may be called again after an error.
func (c *Creation) Do(ctx context.Context, retry kube.Retry, requests Requests) error {
	err := retry.Do(ctx, func(attempt context.Context) error {
		request, cancel := withGrace(ctx, attempt)
		defer cancel()
		if !c.MayExist {
			c.FirstSent = time.Now()
		}
		err := requests.Send(request)
		if err == nil || kube.MayHaveLanded(err) {
			c.MayExist = true
		}
		if request.Err() != nil && kube.MayHaveLanded(err) {
			c.Unanswered = true
		}
		return err
	})
	if err == nil || !c.MayExist || kube.Transient(err) || ctx.Err() != nil {
		return err
	}
	landed, lookUpErr := requests.HasLanded(ctx, err)
	if landed || lookUpErr != nil {
		return lookUpErr
	}
	return err
}

// withGrace returns a context that ends with attempt, but Grace later if that is because run ended.
func withGrace(run, attempt context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(attempt))
	stop := context.AfterFunc(attempt, func() {
		if run.Err() != nil {
			kube.Sleep(ctx, Grace)
		}
		cancel()
	})
	return ctx, func() {
		stop()
		cancel()
	}
}
