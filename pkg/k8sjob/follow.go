package k8sjob

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// follow streams the logs of the Job, which exists, until there is a verdict.
func (run *jobRun) follow(ctx context.Context) result.Verdict {
	run.sink(result.Event{Kind: result.Created, Resource: new(run.resource(run.tracker.view().job))})
	for _, warning := range run.warnings {
		run.sink.Warnf("the API server says: %s", warning)
	}
	logs := newLogSet(ctx, run)
	defer logs.close()
	outputs := newOutputSet(ctx, run)
	defer outputs.close()
	t, overruled := run.awaitVerdict(ctx, func(v view) { logs.sync(v); outputs.sync(v, false) })
	run.sink.Enter(t.phase(t.blocker))
	run.sink.Enter(result.Finishing)
	if _, err := run.observer.sight(); err != nil && t.givenUp {
		// They are out of reach too.
		logs.close()
		outputs.close()
	}
	outputs.sync(t.view, true)
	t.tails = logs.finish(t.view)
	var verdict result.Verdict
	if overruled != nil {
		verdict = t.withOutput(&ruling{Verdict: *overruled}).Verdict
	} else {
		verdict = t.judge().Verdict
	}
	verdict.Losses = outputs.finish(t.view)
	return verdict
}

// awaitVerdict returns a trial that has a ruling, or else the verdict that stands in for one.
func (run *jobRun) awaitVerdict(ctx context.Context, observe func(view)) (t trial, overruled *result.Verdict) {
	t.timeout = run.plan.timeout
	created := run.tracker.firstSeen()
	warned, phase := map[string]bool{}, result.Phase("")
	ticker := time.NewTicker(checkPeriod)
	defer ticker.Stop()
	var timeout <-chan time.Time
	if run.plan.timeout > 0 {
		timeout = time.After(time.Until(created.Add(t.timeout)))
	}
	for {
		t.view = run.tracker.view()
		observe(t.view)
		_, blind := run.observer.sight()
		// The Job may be as old as the first request for it. Blind, we cannot tell whether the test is still going.
		t.overdue = t.timeout > 0 && time.Since(run.creation.FirstSent) >= t.timeout
		t.expired = t.timeout > 0 && time.Since(created) >= t.timeout && (blind == nil || t.expired)
		for _, warning := range sideEffects(t.view) {
			if !warned[warning] {
				warned[warning] = true
				run.sink.Warnf("%s", warning)
			}
		}
		t.givenUp = false
		if t.judge() == nil {
			t.blocker, t.givenUp = run.checkBlocker(t.view, blind)
		}
		if r := t.judge(); r != nil && (blind == nil || !t.givenUp) {
			err := run.confirm(ctx, r, t.view)
			t.view = run.tracker.view()
			if ctx.Err() != nil {
				return t, &result.Verdict{Outcome: result.Cancelled}
			}
			if err != nil && (r.Outcome == result.Passed || t.expired) {
				return t, &errorRuling(diag.Refused("confirm the result", err, diag.Siblings{})).Verdict
			}
		}
		if t.judge() != nil {
			return t, nil
		}
		if now := t.phase(t.blocker); now != phase {
			phase = now
			run.sink.Enter(phase)
		}
		if phase == result.Running || t.blocker != nil && !diag.Routine(t.blocker) || time.Since(created) > longestTurn ||
			phase == result.Pulling && time.Since(created) > patience.SettleTime {
			run.endTurn()
		}
		select {
		case <-run.tracker.changed:
		case <-ticker.C:
		case <-timeout:
		case <-ctx.Done():
			return t, &result.Verdict{Outcome: result.Cancelled}
		}
	}
}

func (run *jobRun) checkBlocker(v view, blind error) (blocker *result.Diagnosis, giveUp bool) {
	blocker = run.tracker.abandoned()
	if blocker != nil {
		return blocker, true
	}
	if blind != nil {
		blocker = diag.Refused("follow the run's Jobs and pods", blind, diag.Siblings{})
		return blocker, run.wait.Check(time.Now(), blocker, false)
	}
	for _, p := range v.pods {
		if service := awaitedService(p.latest, run.plan.services, v.deciding); service != "" && !p.gone && !isDisturbed(p.latest) {
			giveUp = run.wait.Check(time.Now(), serviceTrouble(v.facts(p.latest), service, false), false)
			return serviceTrouble(v.facts(p.latest), service, giveUp), giveUp
		}
	}
	blocker, busy := run.diagnose(v)
	return blocker, run.wait.Check(time.Now(), blocker, busy)
}

// diagnose says what blocks the Job, and whether the cluster is busy with other pods of the run.
func (run *jobRun) diagnose(v view) (blocker *result.Diagnosis, busy bool) {
	var live []*corev1.Pod
	for _, p := range v.pods {
		if !p.gone && !isOver(p.latest) && p.latest.DeletionTimestamp == nil {
			live = append(live, p.latest)
		}
	}
	if len(live) < max(int(ptr.Deref(v.job.Spec.Parallelism, 1)), 1) {
		facts := v.facts(nil)
		facts.Warnings, facts.Siblings = run.warnings, run.observer.siblings(run.tracker, "")
		// With some pods running, only a refusal of the others is news.
		if d := diag.Blocked(facts); len(live) == 0 || !diag.Routine(d) {
			blocker, busy = d, facts.Siblings.HaveNodes
		}
	}
	for _, pod := range live {
		facts := v.facts(pod)
		if pod.Status.Phase == corev1.PodPending {
			facts.Siblings = run.observer.siblings(run.tracker, pod.UID)
		}
		d := diag.Blocked(facts)
		// The copy has limits of its own, and the helper exits after it.
		if diag.PodHeldOpen(d) && run.plan.outputs.dir != "" && statusOf(pod, OutputsContainer).State.Running != nil {
			continue
		}
		blocker, busy = diag.Worst(blocker, d), busy || facts.Siblings.HaveNodes
	}
	return blocker, busy
}

// sideEffects describes the trouble in a Job's pods that does not decide its verdict.
func sideEffects(v view) []string {
	var warnings []string
	for _, p := range v.pods {
		pod := p.latest
		for i, container := range allContainers(&pod.Spec) {
			status := statusOf(pod, container.Name)
			exit := status.State.Terminated
			if isNativeSidecar(*container) {
				exit = status.LastTerminationState.Terminated // its last exit is only its being stopped
			} else if i < len(pod.Spec.InitContainers) {
				continue
			}
			switch deciding := slices.Contains(v.deciding, container.Name); {
			case exit == nil || isDisturbed(pod):
			case deciding && exit.ExitCode == 0 && exit.Reason == "OOMKilled":
				warnings = append(warnings, fmt.Sprintf("container %q exited 0, but one of its processes was killed for its use of memory", container.Name))
			case !deciding && exit.ExitCode != 0:
				warnings = append(warnings, strings.TrimSpace(fmt.Sprintf("sidecar %q exited with code %d %s", container.Name, exit.ExitCode, exit.Message)))
			}
		}
	}
	return warnings
}
