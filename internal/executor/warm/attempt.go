package warm

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// attempt is the use of one slot.
type attempt struct {
	*slot
	spec   executor.Test
	wanted *description
	round  Round
	events result.Sink
	lines  *lines.Writer
	// received counts the bytes of output.
	received atomic.Int64
	// begun is when the start was first sent. It is zero before that.
	begun time.Time
}

func newAttempt(s *slot, test executor.Test, wanted *description, round Round, sink result.Sink) *attempt {
	return &attempt{slot: s, spec: test, wanted: wanted, round: round, events: sink, lines: lines.ToSink(s.config.Container, sink)}
}

func (a *attempt) run(ctx context.Context) (result.Verdict, error) {
	defer a.release()
	start, err := a.prepare(ctx)
	if err != nil {
		return result.Verdict{}, err
	}
	if _, trouble := a.state(); trouble != nil && a.isAhead {
		return result.Verdict{}, trouble
	}
	a.listen(a.events, func(output []byte) {
		_, _ = a.lines.Write(output) // it never fails
		a.received.Add(int64(len(output)))
	})
	status, err := a.follow(ctx, start)
	if err != nil {
		return result.Verdict{}, err
	}
	verdict := a.judge(ctx, status)
	a.listen(func(result.Event) {}, nil)
	a.lines.Flush()
	if verdict.Outcome != result.Passed && len(a.lines.Tail()) > 0 {
		verdict.LastLines = a.lines.Tail()
	}
	return verdict, nil
}

// prepare fails if what the pod has read at its start is out of date.
func (a *attempt) prepare(ctx context.Context) (start wire.Start, err error) {
	client := a.round.Objects.For(a.events)
	if a.isAhead {
		versions, err := a.wanted.configVersions(ctx, client)
		if err != nil || versions != a.configVersions {
			return start, cmp.Or(err, errors.New("a ConfigMap or Secret that it reads has changed since its pod started"))
		}
	}
	if a.mayLackLinks.Load() {
		if start.Env, err = serviceLinks(ctx, client, a.job, a.wanted.target.Container); err != nil {
			return start, err
		}
	}
	tree := k8sjob.FileTree(a.spec.Shipments)
	for _, path := range slices.Sorted(maps.Keys(tree)) {
		mode := fs.FileMode(tree[path].Mode()) //nolint:gosec // it is one of two small constants
		start.Files = append(start.Files, wire.ShippedFile{Path: path, Mode: mode, Data: tree[path].Data})
	}
	return start, nil
}

// follow begins the test, and returns the helper's last status. That has not Ended if the wait ended for another reason.
// It fails only if the test has not begun.
func (a *attempt) follow(ctx context.Context, start wire.Start) (status wire.Status, err error) {
	var (
		following *helper.Link
		timeout   <-chan time.Time
	)
	if a.spec.Timeout > 0 {
		timeout = time.After(time.Duration(a.spec.Timeout))
	}
	for {
		link, trouble := a.state()
		if link != nil && link != following {
			if err := a.begin(ctx, link, start); err != nil {
				return status, err
			}
			following = link
		}
		if following != nil {
			status = following.Status()
		}
		if status.Phase == wire.Ended && a.received.Load() == status.OutputSize {
			return status, nil
		}
		// A plain Job explains its trouble better. One that was made for this attempt is given its time.
		if trouble != nil && a.begun.IsZero() && (a.isAhead || a.podOf() != nil || a.round.Helper.Unusable() != nil) {
			return status, trouble
		}
		status.Phase = wire.Running
		select {
		case <-a.changed:
		case <-a.ended:
			// The start may have been sent to a pod that had gone already.
			if status.Starts == 0 && a.verdict.Outcome != result.Passed && (a.isAhead || a.round.Helper.Unusable() != nil) {
				return status, errors.New("its held Job has ended")
			}
			return status, nil
		case <-timeout:
			return status, nil
		case <-ctx.Done():
			return status, nil
		}
	}
}

// begin is also for a new link to a test that is running. It leaves a link that is cut to the next one.
func (a *attempt) begin(ctx context.Context, link *helper.Link, start wire.Start) error {
	if a.begun.IsZero() {
		a.begun = time.Now()
		a.events.Enter(result.Running)
	}
	start.Routes, start.RouteLimit = a.round.Routes.toTry(a.unreachable)
	request := wire.Request{Start: &start, FollowFrom: new(a.received.Load())}
	var (
		reply wire.Reply
		err   error
	)
	if build := a.wanted.target.Build; build.Synced != nil && link.Status().Starts == 0 {
		reply, err = link.Give(ctx, request, build)
	} else {
		reply, err = link.Ask(ctx, request)
	}
	if errors.Is(err, helper.ErrSourcesMoved) {
		return err
	}
	if reply.Refusal != "" {
		return &refusal{reply.Refusal, reply.IsLasting}
	}
	if err == nil {
		a.round.Routes.noteWorking()
	}
	if len(reply.Unreached) > 0 {
		a.unreachable.add(reply.Unreached)
		a.events.Progressf("started although its pod could not connect to the Service at %s", strings.Join(reply.Unreached, " and "))
	}
	return nil
}
