package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/internal/sys/safe"
)

const (
	// mostVoidRounds is how many on end are run again as they are. A test may itself be what kills the pods.
	mostVoidRounds = 2
	// redialPatience is how long a verdict waits for a stream that has been cut.
	redialPatience = 3 * time.Second
)

// Proof is the application as a Barrier found it.
type Proof struct {
	before view
	looks  memo.Latest[struct{}, difference]
}

// Confirm is for a test that has just ended. It returns nil if the verdict is about the files that the barrier was for.
// Otherwise its error is ErrVoid or a *RebuildError, or says why the pods could not be read. Tests that end together share a look.
func (l *Loop) Confirm(ctx context.Context, client objects.Client, proof *Proof, hasPassed bool) error {
	isSynced := slices.ContainsFunc(proof.before.containers, func(c containerView) bool { return c.build.Synced != nil })
	// Whichever pod of an image that is up to date has answered, it had the right files.
	if hasPassed && !isSynced || len(proof.before.containers) == 0 {
		return nil
	}
	found, err := proof.looks.Get(ctx, struct{}{}, func(ctx context.Context) (difference, error) { return l.look(ctx, client, proof.before) })
	if err != nil || found.text == "" || found.leavesFailures && !hasPassed {
		return err
	}
	return l.voidOrRebuild(errors.New(found.text + " during the test"))
}

// voidOrRebuild ends a run of void rounds with real images, whose pods may come and go. With those it lets the verdict stand.
func (l *Loop) voidOrRebuild(why error) error {
	l.mu.Lock()
	voidRounds := l.voidRounds
	l.mu.Unlock()
	if voidRounds < mostVoidRounds {
		return fmt.Errorf("%w, so %w", why, ErrVoid)
	}
	var names []string
	for _, each := range l.Synced() {
		names = append(names, each.Artifact)
	}
	if len(names) == 0 {
		return nil
	}
	return l.Rebuild(why, false, names...)
}

func (l *Loop) look(ctx context.Context, client objects.Client, before view) (difference, error) {
	var asking sync.WaitGroup
	for _, c := range before.containers {
		if c.build.Synced != nil {
			asking.Go(safe.Func(ctx, func() { l.askAgain(ctx, c) }))
		}
	}
	err := l.list(ctx, client)
	asking.Wait()
	now, _ := l.keeper.view()
	return now.since(before), err
}

// askAgain returns once the container's status is newer than this call, or once it has no link.
func (l *Loop) askAgain(ctx context.Context, was containerView) {
	deadline := time.After(redialPatience)
	for ctx.Err() == nil {
		now, changed := l.keeper.view()
		at := slices.IndexFunc(now.containers, func(c containerView) bool { return c.pod.UID == was.pod.UID && c.name == was.name })
		if at < 0 || isLeaving(now.containers[at].pod) {
			return
		}
		if link := now.containers[at].link; link != nil {
			if _, err := link.Ask(ctx, wire.Request{}); err == nil {
				return
			}
			// The replica is about to find that its link is done.
			deadline = time.After(redialPatience)
		}
		select {
		case <-changed:
		case <-deadline:
			return
		case <-ctx.Done():
		}
	}
}
