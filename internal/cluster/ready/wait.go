// Package ready waits for objects, and says what keeps them from being ready.
package ready

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/endings"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// DefaultLimit is how long a wait takes at most, unless told otherwise.
const DefaultLimit = 10 * time.Minute

// diagnosePeriod is how often pods and Events are read while nothing is ready.
const diagnosePeriod = 500 * time.Millisecond

// Check returns nil if the object is as awaited.
type Check func(context.Context, objects.Client, objects.Ref, manifest.Object) (*diag.Unready, error)

// Options say what to wait for, and how long.
type Options struct {
	// Check defaults to readiness for use, after which the nodes get time to route to new endpoints.
	Check Check
	// AsDeployed has that default be content with what a manifest means: a suspended Job, a paused Deployment, or a Service
	// of workloads that have no pods. It is not for a wait that the user has asked for.
	AsDeployed bool
	// Gone waits until the objects do not exist.
	Gone bool
	// Limit defaults to DefaultLimit.
	Limit time.Duration
	// Patient waits until then for what may heal, and Tolerant even for what is hopeless.
	Patient, Tolerant bool
	// Since, if set, makes the wait a watch over something else's work. It looks only at
	// objects created from then on, and at the crashes of those upgraded.
	// It ends only with its context, a diagnosis, or a Limit that is set.
	Since time.Time
	// OnSettled is called once nothing is awaited but the end of older pods.
	OnSettled func()
	// Settled is when that was for the pods of these Services. The time for their routes counts from then.
	Settled time.Time
	// Direct leaves that time out, for a caller that reaches the pods without routes.
	Direct bool
}

// Wait returns once all that the refs pick has been seen as awaited.
func Wait(ctx context.Context, c objects.Client, refs []objects.Ref, options Options) error {
	hasLimit := options.Limit > 0 || options.Since.IsZero()
	if options.Limit == 0 {
		options.Limit = DefaultLimit
	}
	w := &wait{Client: c, Options: options, reported: map[string]bool{}, seenExpiring: map[endings.Target]bool{}}
	if w.Check == nil && w.AsDeployed {
		w.Check = w.readinessAsDeployed
	} else if w.Check == nil {
		w.Check = w.readiness
	}
	waiter := NewWaiter(c.Patience, c.Sink)
	if options.Patient || options.Tolerant {
		waiter = NewWaiter(options.Limit, c.Sink)
	}
	for began, diagnosed := time.Now(), time.Now(); ; {
		waiting, remaining, err := w.look(ctx, refs)
		if err != nil {
			return err
		}
		refs = remaining
		w.noteSettling(waiting)
		if len(waiting) == 0 && !w.watching() {
			return awaitRoutesUntil(ctx, c, w.routed)
		}
		overdue := time.Since(began) > options.Limit && hasLimit
		isDue := overdue || time.Since(diagnosed) >= diagnosePeriod
		if isDue {
			diagnosed = time.Now()
			if err := w.lookAtPods(ctx, slices.Concat(waiting, w.upgraded)); err != nil {
				return err
			}
		}
		if isDue && len(waiting) > 0 {
			worst := w.diagnose(ctx, waiting)
			if options.Tolerant && worst.State == result.Hopeless {
				worst.State = result.MayHeal
			}
			if overdue {
				worst.Diagnosis = diag.WaitTimedOut(options.Limit, worst.Diagnosis)
			}
			if overdue || waiter.Check(time.Now(), worst.Diagnosis) {
				return &fault.Error{Diagnosis: worst.Diagnosis, LastLines: w.outputOf(ctx, worst)}
			}
		}
		if !kube.Sleep(ctx, objects.PollPause(began)) {
			return ctx.Err()
		}
	}
}

type wait struct {
	objects.Client
	Options
	// reported holds the restarts that the user has been told of.
	reported map[string]bool
	// seenExpiring holds the Jobs with a TTL that a look has found.
	seenExpiring map[endings.Target]bool
	// routed is when the nodes can be taken to route to the Services seen so far.
	routed time.Time
	// isSettled is whether the last look found nothing but older pods that are stopping.
	isSettled bool
	// upgraded are the workloads that the last look of a watch found to have been changed, and not created, by the watched work.
	upgraded  []pending
	slowStops SlowStops
}

func (w *wait) noteSettling(waiting []pending) {
	was := w.isSettled
	w.isSettled = !slices.ContainsFunc(waiting, func(p pending) bool { return !p.Draining })
	if w.isSettled && !was && w.OnSettled != nil {
		w.OnSettled()
	}
}

func (w *wait) watching() bool { return !w.Since.IsZero() }

// pending is an object that is not as awaited. object is nil if it is missing.
type pending struct {
	diag.Unready
	ref    objects.Ref
	object manifest.Object
}

// look describes what is not as awaited, and gives the refs to look at next time.
func (w *wait) look(ctx context.Context, refs []objects.Ref) (waiting []pending, remaining []objects.Ref, err error) {
	w.upgraded = nil
	for _, r := range refs {
		own, err := w.lookAt(ctx, r)
		if err != nil {
			return nil, nil, err
		}
		waiting = append(waiting, own...)
		if len(own) > 0 || w.watching() {
			remaining = append(remaining, r)
		}
	}
	return waiting, remaining, nil
}

func (w *wait) lookAt(ctx context.Context, r objects.Ref) (waiting []pending, err error) {
	found, err := w.Find(ctx, r)
	if err != nil {
		return nil, err
	}
	isOlder := func(object manifest.Object) bool { return object.GetCreationTimestamp().Time.Before(w.Since) }
	for _, object := range found {
		if r.RollsOut() && isOlder(object) && isUpgradedSince(object, w.Since) {
			w.upgraded = append(w.upgraded, pending{diag.Unready{Name: r.String()}, r.One(object), object})
		}
	}
	found = slices.DeleteFunc(found, isOlder)
	var expired []*endings.Record
	if !w.Gone && !w.watching() {
		expired = w.expired(r, found)
	}
	switch {
	case len(found) == 0 && (w.Gone || w.watching()):
		return nil, nil
	case len(found)+len(expired) == 0:
		return []pending{{Unready: diag.Unready{Name: r.String(), Missing: true}}}, nil
	case w.Gone:
		return []pending{{Unready: diag.Unready{Name: r.String(), Status: "it still exists"}}}, nil
	}
	for _, record := range expired {
		unready, err := w.lookAtExpired(ctx, r, record)
		if err != nil {
			return nil, err
		}
		if unready != nil {
			waiting = append(waiting, *unready)
		}
	}
	for _, object := range found {
		one := r.One(object)
		if err := w.followExpiring(ctx, one, object); err != nil {
			return nil, err
		}
		unready, err := w.Check(ctx, w.Client, one, object)
		if err != nil {
			return nil, err
		}
		if unready != nil {
			unready.Name = one.String()
			waiting = append(waiting, pending{*unready, one, object})
			continue
		}
		pods, _ := w.PodsOf(ctx, one, object) // without the right to list them, there is just no warning
		ShowCrashes(ctx, w.Client, pods)
		w.reportRestarts(one, pods)
	}
	return waiting, nil
}

func (w *wait) reportRestarts(r objects.Ref, pods []*corev1.Pod) {
	for _, pod := range pods {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			key := pod.Name + "/" + status.Name
			if last := status.LastTerminationState.Terminated; last != nil && !w.reported[key] {
				w.reported[key] = true
				w.Sink.Warnf("%s is ready, but container %q of pod %s crashed before that (restarts: %d, last exit code %d)",
					r, status.Name, pod.Name, status.RestartCount, last.ExitCode)
			}
		}
	}
}
