package k8sjob

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

// trial is everything that a verdict rests on.
type trial struct {
	view
	timeout time.Duration
	// overdue says that the timeout may have passed, so that a pass must prove its time. expired says that it has.
	overdue, expired bool
	// blocker is what the test was last waiting for. givenUp says that the wait is over.
	blocker *result.Diagnosis
	givenUp bool
	// tails holds the last lines of each container, once the logs have been read.
	tails map[logKey][]string
}

type logKey struct {
	pod       types.UID
	container string
}

// ruling is a verdict, on a pod or on the whole Job.
type ruling struct {
	result.Verdict
	// needsEvents marks a pass that an Event could still overturn.
	needsEvents bool
}

func errorRuling(d *result.Diagnosis) *ruling {
	return &ruling{Verdict: result.Verdict{Outcome: result.Error, Diagnosis: d}}
}

// judge returns nil while the Job is undecided. It is pure.
func (t trial) judge() *ruling {
	if t.job == nil {
		return nil
	}
	decided := t.judgeByConditions
	if isSingleShot(t.job) {
		decided = t.judgeByContainers
	}
	r := decided()
	switch {
	case t.expired && r == nil, r != nil && (t.expired || t.overdue && r.Outcome == result.Passed) && !t.endedInTime():
		return t.outOfTime(diag.Ending{Timeout: t.timeout})
	case t.passedDeadline():
		return t.outOfTime(diag.Ending{Deadline: seconds(t.job.Spec.ActiveDeadlineSeconds)})
	case (t.jobGone || t.job.DeletionTimestamp != nil) && (r == nil || r.Outcome == result.Error && r.ExitCode == nil):
		return t.withOutput(errorRuling(diag.Ended(diag.Ending{JobDeleted: true}, t.facts(nil))))
	case r == nil && t.givenUp:
		return t.withOutput(errorRuling(t.blocker))
	}
	return r
}

func seconds(count *int64) time.Duration { return time.Duration(ptr.Deref(count, 0)) * time.Second }

func (v view) facts(pod *corev1.Pod) diag.Facts {
	return diag.Facts{Job: v.job, Pod: pod, Events: v.events, Main: v.deciding}
}

// endedInTime is for an end that was learnt late, as after an outage. The cluster's
// times are cut to seconds, so only a strictly smaller difference proves it.
func (t trial) endedInTime() bool {
	ended := false
	for _, p := range t.pods {
		for _, name := range t.deciding {
			exit := statusOf(cmp.Or(p.ended, p.crashed, p.latest), name).State.Terminated
			if exit == nil || exit.FinishedAt.IsZero() {
				continue
			}
			ended = true
			if exit.FinishedAt.Sub(t.job.CreationTimestamp.Time) >= t.timeout.Truncate(time.Second) {
				return false
			}
		}
	}
	return ended
}

// passedDeadline also goes by when a pod was deleted, since the controller does that before it says why.
func (t trial) passedDeadline() bool {
	if failure := failureOf(t.job); failure != nil {
		return failure.Reason == batchv1.JobReasonDeadlineExceeded
	}
	if t.job.Spec.ActiveDeadlineSeconds == nil || t.job.Status.StartTime == nil || claimsSuccess(t.job) {
		return false
	}
	deadline := t.job.Status.StartTime.Add(seconds(t.job.Spec.ActiveDeadlineSeconds))
	return slices.ContainsFunc(t.pods, func(p podHistory) bool {
		pod := cmp.Or(p.ended, p.latest)
		return pod.DeletionTimestamp != nil && !pod.DeletionTimestamp.Add(-seconds(pod.DeletionGracePeriodSeconds)).Before(deadline)
	})
}

func (t trial) outOfTime(ending diag.Ending) *ruling {
	started := slices.ContainsFunc(t.pods, func(p podHistory) bool { return p.started })
	return t.withOutput(&ruling{Verdict: diag.OutOfTime(ending, started, t.blocker)})
}

// withOutput adds the last lines of whatever was most likely at work when the test was cut short.
func (t trial) withOutput(r *ruling) *ruling {
	for _, finished := range []bool{false, true} {
		for _, p := range slices.Backward(t.pods) {
			if finished != (p.ended != nil && !isDisturbed(p.ended)) {
				continue
			}
			names := containerNames(&p.latest.Spec)
			slices.Reverse(names)
			for _, name := range slices.Concat(t.deciding, names) {
				r.LastLines = t.tails[logKey{p.latest.UID, name}]
				if len(r.LastLines) > 0 {
					return r
				}
			}
		}
	}
	return r
}

// judgeByContainers spares a Job with one pod and no retry the wait for its conditions.
func (t trial) judgeByContainers() *ruling {
	passed := &ruling{Verdict: result.Verdict{Outcome: result.Passed}}
	complete := len(t.pods) > 0
	for _, p := range t.pods {
		switch r := t.judgePod(p, cmp.Or(p.crashed, p.ended)); {
		case r == nil:
			complete = false
		case r.Outcome != result.Passed:
			return r
		default:
			passed.needsEvents = passed.needsEvents || r.needsEvents
		}
	}
	if complete {
		return passed
	}
	return t.judgeByConditions()
}

func (t trial) judgeByConditions() *ruling {
	failure := failureOf(t.job)
	if failure == nil && !claimsSuccess(t.job) {
		return nil
	}
	var (
		successes        []*corev1.Pod
		failed, unjudged *ruling
		pass             = ruling{Verdict: result.Verdict{Outcome: result.Passed}}
	)
	for _, p := range t.pods {
		state := cmp.Or(p.ended, p.crashed)
		if failure != nil && p.crashed != nil && (p.ended == nil || isDisturbed(p.ended)) {
			state = p.crashed // the controller deletes a pod that has used up its restarts
		}
		switch r := t.judgePod(p, state); {
		case r == nil:
		case r.Outcome == result.Passed:
			successes = append(successes, state)
			pass.needsEvents = pass.needsEvents || r.needsEvents
			pass.Flaky = pass.Flaky || p.crashed != nil || wasRestarted(state, t.deciding)
		case r.Outcome == result.Failed:
			failed = r
		case unjudged == nil || r.ExitCode != nil:
			unjudged = r
		}
	}
	// Once one worker of a work queue has succeeded, the controller replaces no other that fails.
	unreplaced := t.job.Spec.Completions == nil && len(successes) < int(ptr.Deref(t.job.Spec.Parallelism, 1))
	if failure == nil && suffice(t.job, successes) && (!unreplaced || failed == nil && unjudged == nil) {
		// A success policy has the controller delete the pods that it no longer needs.
		pass.Flaky = pass.Flaky || failed != nil || t.job.Spec.SuccessPolicy == nil && (unjudged != nil || t.job.Status.Failed > 0)
		return &pass
	}
	return cmp.Or(failed, unjudged, t.withOutput(errorRuling(diag.Ended(diag.Ending{JobFailure: failure}, t.facts(nil)))))
}

func wasRestarted(pod *corev1.Pod, deciding []string) bool {
	return slices.ContainsFunc(deciding, func(name string) bool { return statusOf(pod, name).RestartCount > 0 })
}

// judgePod rules on the state in which a pod ended. If there is none, only a disruption decides.
func (t trial) judgePod(p podHistory, final *corev1.Pod) *ruling {
	own := t
	own.pods = []podHistory{p}
	pod := cmp.Or(final, p.latest)
	facts := t.facts(pod)
	if pod.Status.Reason == "DeadlineExceeded" {
		return own.outOfTime(diag.Ending{Deadline: max(seconds(pod.Spec.ActiveDeadlineSeconds), time.Second)})
	}
	if final == nil && !p.gone && !isDisturbed(pod) {
		return nil
	}
	if d := diag.Disrupted(facts, final == nil && p.gone); d != nil {
		return own.withOutput(errorRuling(d))
	}
	if final == nil {
		return nil
	}
	for _, name := range slices.Concat([]string{failedContainer(pod, t.deciding)}, t.deciding) {
		tail := t.tails[logKey{pod.UID, name}]
		if exit, exited := diag.ExitOf(facts, name, tail); exited && !exit.Clean() {
			return &ruling{Verdict: diag.Judge(exit)}
		}
	}
	if !allExitedZero(pod, t.deciding) {
		return own.withOutput(errorRuling(diag.Ended(diag.Ending{}, facts)))
	}
	return &ruling{Verdict: result.Verdict{Outcome: result.Passed}, needsEvents: !endedUnaided(pod, t.deciding)}
}
