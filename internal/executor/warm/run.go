package warm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// firstSignalCode begins the exit codes that say a signal has ended the process. Only the runtime can tell why.
const firstSignalCode = 128

// StaleImageError says that the test's image is behind its sources, and that its pod could not be given the newer files.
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
			return start, cmp.Or(err, errors.New("its config has changed since its pod started"))
		}
	}
	if a.mayLackLinks.Load() {
		if start.Env, err = serviceLinks(ctx, client, a.job.Namespace, a.wanted.pod(), a.wanted.target.Container); err != nil {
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
	start.Routes, start.RouteLimit = a.round.Routes.Pending()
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
	return nil
}

// judge takes the stream's word for a plain exit of an undisturbed pod. For all else it ends the Job, and takes its verdict.
func (a *attempt) judge(ctx context.Context, status wire.Status) result.Verdict {
	hasExited := status.Phase == wire.Ended
	needsJob := a.outputs != nil || status.ExitCode != 0 && a.round.AttachesObjects
	if hasExited && !needsJob && !status.IsDisturbed && status.ExitCode < firstSignalCode && a.isUndisturbed(ctx) {
		return diag.Judge(diag.Exit{Subject: fmt.Sprintf("container %q", a.config.Container), Code: status.ExitCode, LastLines: a.lines.Tail()})
	}

	isOverdue := !hasExited && !a.hasEnded() && ctx.Err() == nil
	if hasExited {
		a.endContainer(ctx)
	}
	a.stop()
	<-a.ended
	verdict := a.verdict
	verdict.Leftovers = nil // the pool reports them
	switch {
	case isOverdue:
		verdict = diag.OutOfTime(diag.Ending{Timeout: time.Duration(a.spec.Timeout)}, !a.begun.IsZero(), nil)
	case !hasExited && verdict.Outcome == result.Passed:
		a.events.Warnf("the stream to the test was lost, so its last lines may be missing")
	case verdict.Outcome == result.Failed && a.begun.IsZero():
		verdict.Outcome = result.Error // only the helper has run
	}
	if a.outputs != nil && a.spec.OutputsDir != "" {
		if err := os.CopyFS(a.spec.OutputsDir, os.DirFS(a.outputsDir())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			verdict.Losses = append(verdict.Losses, "the outputs were not all copied: "+err.Error())
		}
	}
	return verdict
}

// endContainer has the helper exit as the test has, and waits for the Job's verdict on that.
func (a *attempt) endContainer(ctx context.Context) {
	var told *helper.Link
	for {
		if link, _ := a.state(); link != nil && link != told {
			told = link
			_, _ = link.Ask(ctx, wire.Request{Exit: true}) // its exit is the only answer
		}
		select {
		case <-a.changed:
		case <-a.ended:
			return
		case <-ctx.Done():
			return
		}
	}
}

// isUndisturbed asks the API server, since a pod is marked for its deletion or eviction before its container hears of that.
func (a *attempt) isUndisturbed(ctx context.Context) bool {
	client, first := a.round.Objects.For(a.events), a.podOf()
	pod, err := objects.Call(ctx, client, "confirm the result", func(ctx context.Context) (*corev1.Pod, error) {
		return client.Typed.CoreV1().Pods(first.Namespace).Get(ctx, first.Name, metav1.GetOptions{})
	})
	return err == nil && pod.UID == first.UID && diag.Disrupted(diag.Facts{Job: a.job, Pod: pod}, false) == nil && pod.DeletionTimestamp == nil
}
