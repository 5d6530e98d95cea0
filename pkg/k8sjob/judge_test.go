package k8sjob

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/verify/verify/internal/testkit/proptest"
	"github.com/verify/verify/pkg/result"
)

// fate is what truly happens to a pod.
type fate string

const (
	succeeds fate = "succeeds"
	// tidiedAway succeeds, and is deleted afterwards.
	tidiedAway fate = "is tidied away"
	fails      fate = "fails"
	hangs      fate = "hangs"
	initFails  fate = "has an init container fail"
	// The tests of these exit 0 on SIGTERM.
	deleted       fate = "is deleted"
	preempted     fate = "is preempted"
	evicted       fate = "is evicted"
	evictedMutely fate = "is evicted, yet reported as Succeeded"
	pastDeadline  fate = "passes its deadline"
	lost          fate = "is lost"
)

func allFates() []fate {
	return []fate{succeeds, tidiedAway, fails, hangs, initFails, deleted, preempted, evicted, evictedMutely, pastDeadline, lost}
}

func (f fate) isSuccess() bool { return f == succeeds || f == tidiedAway }

// story is every update that the API server would send for one Job, in order.
type story struct {
	job     *batchv1.Job
	version int
	updates []func(*history)
	events  []*corev1.Event
}

func newStory(spec string) *story {
	s := &story{job: parse[batchv1.Job]("{metadata: {name: j, uid: job}, spec: {" + spec + ", template: {spec: {restartPolicy: Never}}}}")}
	s.jobBecomes(func(*batchv1.Job) {})
	return s
}

func (s *story) stamp(object metav1.Object) {
	s.version++
	object.SetResourceVersion(strconv.Itoa(s.version))
}

func (s *story) jobBecomes(change func(*batchv1.Job)) {
	job := s.job.DeepCopy()
	change(job)
	s.stamp(job)
	s.job, s.updates = job, append(s.updates, func(h *history) { h.seeJob(job, false) })
}

func (s *story) jobEnds(kind batchv1.JobConditionType, succeeded int) {
	s.jobBecomes(func(job *batchv1.Job) {
		job.Status.Succeeded = int32(succeeded)
		job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionFalse}, {Type: kind, Status: corev1.ConditionTrue}}
	})
}

func (s *story) addPod(index int, f fate) {
	name := fmt.Sprint("j-", s.version)
	pod := parse[corev1.Pod](fmt.Sprintf(`
metadata: {name: %s, uid: %[1]s, annotations: {batch.kubernetes.io/job-completion-index: "%d"}, ownerReferences: [{uid: job, controller: true}]}
spec: {initContainers: [{name: init}], containers: [{name: injected}, {name: test}]}`, name, index))
	gone := false
	// status takes the phase, whether the sandbox is up, the test's state, and more fields.
	status := func(phase string, sandbox bool, state, more string) {
		next, isGone := pod.DeepCopy(), gone
		next.Status = *parse[corev1.PodStatus](fmt.Sprintf(
			"{phase: %s, containerStatuses: [{name: injected, state: {terminated: {exitCode: 0}}}, {name: test, state: {%s}}], %s}", phase, state, more))
		next.Status.Conditions = append(next.Status.Conditions, corev1.PodCondition{
			Type: corev1.PodReadyToStartContainers, Status: map[bool]corev1.ConditionStatus{true: "True", false: "False"}[sandbox],
		})
		s.stamp(next)
		s.updates = append(s.updates, func(h *history) { h.seePod(next, isGone) })
	}
	const running, zero, one = "running: {}", "terminated: {exitCode: 0}", "terminated: {exitCode: 1}"
	status("Pending", false, "waiting: {}", "")
	if f == initFails {
		status("Failed", false, "waiting: {}", "initContainerStatuses: [{name: init, state: {"+one+"}}]")
		return
	}
	status("Running", true, running, "")
	stopped := func(phase, more string) { status("Running", false, zero, ""); status(phase, false, zero, more) }
	switch f {
	case succeeds, tidiedAway:
		status("Running", true, zero, "")
		status("Succeeded", false, zero, "")
	case fails:
		status("Running", true, one, "")
		status("Failed", false, one, "")
	case preempted:
		const target = "conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]"
		status("Running", true, running, target)
		status("Succeeded", false, zero, target)
	case evicted:
		stopped("Failed", "reason: Evicted")
	case evictedMutely:
		s.events = append(s.events, &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{UID: pod.UID}, Reason: "Killing", Message: "Stopping container test",
			InvolvedObject: corev1.ObjectReference{UID: pod.UID, FieldPath: "spec.containers{test}"},
		})
		stopped("Succeeded", "")
	case pastDeadline:
		stopped("Failed", "reason: DeadlineExceeded")
	case lost:
		status("Failed", false, "terminated: {exitCode: 137, reason: ContainerStatusUnknown}", "")
	default:
	}
	if f == deleted || f == tidiedAway {
		if pod.DeletionTimestamp = new(metav1.Now()); f == deleted {
			status("Running", true, running, "")
		}
		status("Succeeded", false, zero, "")
		gone = true
		status("Succeeded", false, zero, "")
	}
}

// rule judges as a run does: a pass that asks for the Events gets them before it stands.
func (s *story) rule(h *history) *ruling {
	r := trial{view: h.view()}.judge()
	if r != nil && r.needsEvents {
		for _, event := range s.events {
			h.seeEvent(event)
		}
		r = trial{view: h.view()}.judge()
	}
	return r
}

// drawStory returns a Job whose controller counts every exit 0 as a success, and whether it truly succeeded.
func drawStory(t *rapid.T) (s *story, trulyPassed bool) {
	shape := rapid.SampledFrom([]struct {
		spec           string
		indexes, tries int
	}{
		{"backoffLimit: 0", 1, 1},
		{"backoffLimit: 2", 1, 3},
		{"backoffLimit: 0, completions: 3, parallelism: 3", 3, 1},
		{"backoffLimitPerIndex: 1, completions: 2, parallelism: 2, completionMode: Indexed", 2, 2},
	}).Draw(t, "shape")
	s, trulyPassed = newStory(shape.spec), true
	counted, over := 0, true
	for index := range shape.indexes {
		var f fate
		for range shape.tries {
			f = rapid.OneOf(rapid.Just(succeeds), rapid.SampledFrom(allFates())).Draw(t, "fate")
			s.addPod(index, f)
			if f.isSuccess() || f == deleted || f == preempted || f == evictedMutely {
				counted++
				break
			} else if f == hangs {
				break
			}
		}
		trulyPassed, over = trulyPassed && f.isSuccess(), over && f != hangs
	}
	if over && counted == shape.indexes {
		s.jobEnds(batchv1.JobComplete, counted)
	} else if over {
		s.jobEnds(batchv1.JobFailed, counted)
	}
	return s, trulyPassed
}

func TestNoPassWithoutAnObservedSuccess(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		s, trulyPassed := drawStory(t)
		h := &history{deciding: []string{"test"}}
		// Drawing indexes freely reorders, repeats and drops updates all at once.
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(s.updates)-1), len(s.updates), 4*len(s.updates)).Draw(t, "delivery") {
			s.updates[i](h)
			if r := s.rule(h); r != nil && r.Outcome == result.Passed && !trulyPassed {
				t.Fatal("a false pass")
			}
		}
	})
}

func TestEveryUpdateInAnyOrderGivesTheTruth(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		s, trulyPassed := drawStory(t)
		h := &history{deciding: []string{"test"}}
		for _, update := range rapid.Permutation(slices.Concat(s.updates, s.updates)).Draw(t, "delivery") {
			update(h)
		}
		r := s.rule(h)
		if passed := r != nil && r.Outcome == result.Passed; passed != trulyPassed || r == nil && len(s.job.Status.Conditions) > 0 {
			t.Fatalf("got %+v, truly passed: %t", r, trulyPassed)
		}
	})
}

func (s *story) told() *history {
	h := &history{deciding: []string{"test"}}
	for _, update := range s.updates {
		update(h)
	}
	return h
}

func summary(r *ruling) string {
	switch {
	case r == nil:
		return "undecided"
	case r.Diagnosis != nil:
		return string(r.Outcome) + " " + r.Diagnosis.Code
	case r.Flaky:
		return "flaky"
	}
	return string(r.Outcome)
}

func TestASingleShotNeedsNoCondition(t *testing.T) {
	for f, want := range map[fate]string{
		succeeds: "passed", tidiedAway: "passed", fails: "failed exit-code", hangs: "undecided", initFails: "error init-failed",
		deleted: "error pod-deleted", preempted: "error pod-preempted", evicted: "error pod-evicted", evictedMutely: "error pod-stopped",
		pastDeadline: "failed job-deadline", lost: "error container-lost",
	} {
		s := newStory("backoffLimit: 0")
		s.addPod(0, f)
		if got := summary(s.rule(s.told())); got != want {
			t.Errorf("a pod that %s: got %s, want %s", f, got, want)
		}
	}
}

func TestOtherJobsWaitForTheirCondition(t *testing.T) {
	const three = "backoffLimit: 9, completionMode: Indexed, completions: 3"
	for _, c := range []struct {
		spec  string
		fates []fate
		end   batchv1.JobConditionType
		want  string
	}{
		{"backoffLimit: 1", []fate{fails}, "", "undecided"},
		{"backoffLimit: 1", []fate{succeeds}, "", "undecided"},
		{"backoffLimit: 0, podFailurePolicy: {}", []fate{preempted}, "", "undecided"},
		{"backoffLimit: 1", []fate{fails, succeeds}, batchv1.JobSuccessCriteriaMet, "flaky"},
		{"backoffLimit: 1", []fate{fails, evicted}, batchv1.JobFailureTarget, "failed exit-code"},
		{"backoffLimit: 1", []fate{evicted, evicted}, batchv1.JobFailed, "error pod-evicted"},
		{"backoffLimit: 2, parallelism: 2", []fate{succeeds, fails}, batchv1.JobComplete, "failed exit-code"},
		{"backoffLimit: 2, parallelism: 2", []fate{fails, succeeds, succeeds}, batchv1.JobComplete, "flaky"},
		{"backoffLimit: 1", nil, batchv1.JobFailed, "error job-failed"},
		{"backoffLimit: 1", nil, batchv1.JobComplete, "error result-unobserved"},
		{three + ", successPolicy: {rules: [{succeededIndexes: 0-1}]}", []fate{succeeds, succeeds, deleted}, batchv1.JobComplete, "passed"},
		{three + ", successPolicy: {rules: [{succeededIndexes: '0,2'}]}", []fate{succeeds, succeeds, deleted}, batchv1.JobComplete, "error pod-deleted"},
		{three + ", successPolicy: {rules: [{succeededCount: 1}]}", []fate{hangs, succeeds}, batchv1.JobSuccessCriteriaMet, "passed"},
	} {
		s := newStory(c.spec)
		for index, f := range c.fates {
			s.addPod(index, f)
		}
		if c.end != "" {
			s.jobEnds(c.end, 1)
		}
		if got := summary(s.rule(s.told())); got != c.want {
			t.Errorf("%s, %v, %s: got %s, want %s", c.spec, c.fates, c.end, got, c.want)
		}
	}
}

func TestAnEndLearntAfterTheTimeout(t *testing.T) {
	for took, want := range map[time.Duration]string{9 * time.Second: "passed", 10 * time.Second: "failed timeout"} {
		s := newStory("backoffLimit: 0")
		s.jobBecomes(func(job *batchv1.Job) { job.CreationTimestamp = metav1.Unix(1000, 0) })
		s.addPod(0, succeeds)
		v := s.told().view()
		statusOf(v.pods[0].ended, "test").State.Terminated.FinishedAt = metav1.NewTime(time.Unix(1000, 0).Add(took))
		if got := summary(trial{view: v, timeout: 10 * time.Second, overdue: true}.judge()); got != want {
			t.Errorf("after %s: got %s, want %s", took, got, want)
		}
	}
}

func TestAnotherJobsPodsDecideNothing(t *testing.T) {
	s := newStory("backoffLimit: 0")
	s.addPod(0, succeeds)
	h := s.told()
	h.job.UID = types.UID("ours")
	if got := summary(s.rule(h)); got != "undecided" {
		t.Errorf("got %s", got)
	}
}

func TestThePullErrorOutlivesAnOldKubeletsBackOff(t *testing.T) {
	waiting := func(state string) *corev1.Pod {
		return parse[corev1.Pod]("status: {containerStatuses: [{name: c, state: {waiting: " + state + "}}]}")
	}
	var h history
	h.seePod(waiting("{reason: ErrImagePull, message: too many requests}"), false)
	for range 2 {
		h.seePod(waiting("{reason: ImagePullBackOff, message: Back-off}"), false)
	}
	if got := statusOf(h.pods[0].latest, "c").State.Waiting.Message; got != "Back-off: ErrImagePull: too many requests" {
		t.Errorf("got %q", got)
	}
}
