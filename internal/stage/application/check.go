package application

import (
	"context"
	"slices"
	"time"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// mostEvidence is how many more stale pods a diagnosis lists.
const mostEvidence = 5

// Checker compares the application's pods with what the run has built and deployed.
type Checker struct {
	owner.Owner
	Subject Subject
	// Registry says what a tag means.
	Registry store.Registry
	// Wait says how to wait for a workload whose pods have been replaced.
	Wait ready.Options
	// AllowsCrashes is for a user who does not want the application waited for.
	AllowsCrashes bool
}

// checking is one call of a Checker.
type checking struct {
	Checker
	looker  *looker
	compare compareFunc
	// replaced holds the workloads whose pods have been replaced. If that has not helped once, it will not the next time.
	replaced map[owner.Key]bool
	// awaited has the generation of each workload whose rollout has been waited for.
	awaited   map[owner.Key]int64
	slowStops ready.SlowStops
}

func (c Checker) begin(ctx context.Context) *checking {
	return &checking{
		Checker: c, looker: newLooker(c.Subject.Refs), compare: comparer(ctx, c.Registry),
		replaced: map[owner.Key]bool{}, awaited: map[owner.Key]int64{},
	}
}

// Refresh replaces the stale pods of what the run has deployed. It describes the stale pods that remain, and does not wait for them.
func (c Checker) Refresh(ctx context.Context) (remaining []string, err error) {
	k := c.begin(ctx)
	for {
		seen, err := k.look(ctx)
		if err != nil {
			return nil, err
		}
		stale := judge(c.Subject, seen, k.compare).stale
		hasReplaced, err := k.replaceOwn(ctx, stale)
		if err != nil {
			return nil, err
		}
		if hasReplaced {
			continue
		}
		hasWaited, err := k.judgeCrashes(ctx, seen)
		if err != nil {
			return nil, err
		}
		if hasWaited {
			continue
		}
		for _, s := range slices.DeleteFunc(stale, isStopping) {
			remaining = append(remaining, s.String())
		}
		if len(k.replaced) == 0 {
			return remaining, nil
		}
		return remaining, k.awaitRoutes(ctx, seen)
	}
}

// Check returns once no stale pod can answer a test. It replaces the run's own, and waits for others to go.
// The Watch that it returns has not been started.
func (c Checker) Check(ctx context.Context) (*Watch, error) {
	k := c.begin(ctx)
	waiter := patience.Waiter{Patience: c.Patience, Sink: c.Sink}
	routesAreOld := false
	for began := time.Now(); ; {
		seen, err := k.look(ctx)
		if err != nil {
			return nil, err
		}
		drifted := drift(c.Subject, seen)
		if at := slices.IndexFunc(drifted, func(c change) bool { return c.isRival }); at >= 0 {
			return nil, replaced(drifted[at])
		}
		found := judge(c.Subject, seen, k.compare)
		switch {
		case len(found.stale) > 0:
			routesAreOld = true
			err = k.actOn(ctx, found.stale, &waiter, began)
		case routesAreOld:
			routesAreOld = false
			err = k.awaitRoutes(ctx, seen)
		default:
			var hasWaited bool
			hasWaited, err = k.judgeCrashes(ctx, seen)
			if !hasWaited && err == nil {
				return k.newWatch(seen, found, drifted), nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

func (k *checking) newWatch(seen *snapshot, found findings, drifted []change) *Watch {
	for _, c := range drifted {
		found.warnings = append(found.warnings, c.text)
	}
	found.warnings = append(found.warnings, extras(k.Subject, seen)...)
	for _, text := range found.warnings {
		k.Sink.Warnf("%s", text)
	}
	w := &Watch{sink: k.Sink, turn: make(chan struct{}, 1), looker: k.looker, record: newRecord(seen, found)}
	w.Rerouted = seen.reroutedServices()
	w.record.awaited = k.Subject.Awaited
	for _, c := range drifted {
		w.record.changed = append(w.record.changed, c.key)
	}
	return w
}

// actOn returns nil when it is time to look again.
func (k *checking) actOn(ctx context.Context, stale []stalePod, waiter *patience.Waiter, began time.Time) error {
	if hasReplaced, err := k.replaceOwn(ctx, stale); hasReplaced || err != nil {
		return err
	}
	for _, s := range stale {
		w := s.workload
		if s.remedy == awaitRollout && k.awaited[w.key] != w.object.GetGeneration() {
			k.awaited[w.key] = w.object.GetGeneration()
			return k.awaitReady(ctx, w)
		}
	}
	for _, s := range stale {
		k.slowStops.Note(time.Now(), k.Sink, nameOf(s.workload.key), s.pod)
	}
	blocker := k.diagnose(stale)
	if time.Since(began) > ready.DefaultLimit {
		return &fault.Error{Diagnosis: diag.WaitTimedOut(ready.DefaultLimit, blocker)}
	}
	if waiter.Check(time.Now(), blocker, false) {
		return &fault.Error{Diagnosis: blocker}
	}
	if !kube.Sleep(ctx, objects.PollPause(began)) {
		return ctx.Err()
	}
	return nil
}

func isStopping(s stalePod) bool { return s.pod.DeletionTimestamp != nil }

// diagnose speaks of the stale pod that leaves the least hope, and lists some others.
func (k *checking) diagnose(stale []stalePod) *result.Diagnosis {
	diagnoses := make([]*result.Diagnosis, len(stale))
	for i, s := range stale {
		written, position := k.Subject.lastWrite(s.workload.key)
		isAsWritten := position >= 0 && classOf(s.workload.key) != custom && holds(s.workload.key, s.workload.object, written.Object)
		diagnoses[i] = diag.StalePod(diag.Stale{
			Description: s.String(),
			Stopping:    isStopping(s),
			OtherImage:  s.remedy == changeTemplate,
			AsDeployed:  isAsWritten,
			LeftOver:    s.remedy == deleteWorkload || s.remedy == deleteConfig,
			Restart:     k.restartCommand(s),
		})
	}
	worst := diag.Worst(diagnoses...)
	for _, other := range diagnoses {
		if other != worst && len(worst.Evidence) < mostEvidence {
			worst.Evidence = append(worst.Evidence, other.Cause)
		}
	}
	return worst
}

func (k *checking) awaitReady(ctx context.Context, w *workload) error {
	r, err := k.RefOf(ctx, w.object)
	if err != nil {
		return err
	}
	return ready.Wait(ctx, k.Client, []objects.Ref{r}, k.Wait)
}

// awaitRoutes lets the nodes stop routing to the pods that have gone.
func (k *checking) awaitRoutes(ctx context.Context, seen *snapshot) error {
	for key := range seen.objects {
		if classOf(key) == service {
			return ready.AwaitRoutes(ctx, k.Client)
		}
	}
	return nil
}
