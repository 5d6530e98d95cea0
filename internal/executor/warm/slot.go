package warm

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/scratch"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

const (
	// mostEarlyEvents bounds what is remembered of a Job before its turn, as when a service prints a lot.
	mostEarlyEvents = 1000
	// firstPodWait is how long a busy Job controller gets to make a new Job's pod, before the Job is deleted without it.
	firstPodWait = 5 * time.Second
)

// slot is one held Job, from its creation until it is gone.
type slot struct {
	test   testID
	key    string
	job    *batchv1.Job
	config wire.Config
	// isAhead says that the Job was created before its turn, when its config had those versions.
	isAhead        bool
	configVersions string
	mayLackLinks   atomic.Bool
	hasServices    bool
	// unreachable is the pool's.
	unreachable *unreachableRoutes
	// outputs is nil unless the test has some.
	outputs *scratch.Folder
	// stop has the Job deleted. verdict is set before ended is closed.
	stop    context.CancelFunc
	verdict result.Verdict
	ended   chan struct{}
	// released is closed once nobody is going to look at the verdict.
	released chan struct{}
	release  func()
	// changed holds a token whenever there may be news.
	changed chan struct{}

	mu sync.Mutex
	// sink is nil until the Job's turn, and early has its events until then.
	sink   result.Sink
	early  []result.Event
	output func([]byte)
	jobUID string
	// trouble says why the helper cannot be reached, or is not going to be soon.
	trouble error
	pod     *corev1.Pod
	link    *helper.Link
}

// start returns once the Job is on its way.
func (p *Pool) start(ctx context.Context, wanted *description, round Round, isAhead bool) (*slot, error) {
	s := &slot{test: wanted.test, key: wanted.key, isAhead: isAhead, hasServices: len(wanted.spec.Services) > 0, unreachable: &p.unreachable}
	s.ended, s.released, s.changed = make(chan struct{}), make(chan struct{}), make(chan struct{}, 1)
	var err error
	if isAhead {
		if s.configVersions, err = wanted.configVersions(ctx, round.Objects); err != nil {
			return nil, err
		}
	}
	plan, err := s.compose(ctx, wanted, round)
	if err != nil {
		s.removeOutputs()
		return nil, err
	}

	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	// A Job that is deleted while its controller is making the pod leaves that pod behind. Waiting is harmless, since the test is held.
	firstPod, noteFirstPod := context.WithTimeout(ctx, firstPodWait)
	s.release = sync.OnceFunc(func() {
		s.listen(func(result.Event) {}, nil)
		context.AfterFunc(firstPod, s.stop)
		close(s.released)
	})
	isRunning := make(chan struct{})
	noteRunning := sync.OnceFunc(func() { close(isRunning) })
	observe := func(event result.Event) {
		if endsWaitForPod(event) {
			noteFirstPod()
		}
		if event.Phase == result.Running {
			noteRunning()
		}
	}
	p.running.Go(safe.Func(ctx, func() {
		defer s.removeOutputs()
		s.runJob(ctx, plan, round, observe)
		<-s.released
		p.mu.Lock()
		defer p.mu.Unlock()
		p.leftovers = append(p.leftovers, s.verdict.Leftovers...)
	}))
	p.running.Go(safe.Func(ctx, func() {
		select {
		case <-isRunning:
			s.keepLinked(ctx, round)
		case <-ctx.Done():
		}
	}))
	return s, nil
}

// endsWaitForPod says that the Job has its pod, or is not going to get one soon.
func endsWaitForPod(event result.Event) bool {
	isPastScheduling := event.Kind == result.PhaseEntered && event.Phase != result.Scheduling
	return isPastScheduling || event.Kind == result.Blocked
}

func (s *slot) compose(ctx context.Context, wanted *description, round Round) (plan *k8sjob.Plan, err error) {
	installed, err := round.Helper.Install(ctx, round.Site(wanted.plan.Job.Namespace))
	if err != nil {
		return nil, err
	}
	spec := wanted.spec
	if len(spec.Outputs) > 0 {
		// The attempt's own folder is not known yet.
		if s.outputs, err = scratch.New(); err != nil {
			return nil, err
		}
		spec.OutputsDir = s.outputsDir()
	}
	if plan, err = wanted.compose(spec); err != nil {
		return nil, err
	}
	pod, target := &plan.Job.Spec.Template.Spec, wanted.target
	target.Container = *plan.DecidingContainers()[0]
	wrapping := installed.Wrap(pod, wire.Hold, target)
	wrapping.ApplyTo(pod)
	s.job, s.config = plan.Job, wrapping.Containers[0].Config
	return plan, nil
}

func (s *slot) outputsDir() string { return s.outputs.Path + "/outputs" }

func (s *slot) removeOutputs() {
	if s.outputs != nil {
		s.outputs.Remove()
	}
}

func (s *slot) runJob(ctx context.Context, plan *k8sjob.Plan, round Round, observe result.Sink) {
	defer close(s.ended)
	defer s.stop()
	sink := func(event result.Event) {
		observe(event)
		s.take(event, round)
	}
	round.Jobs.Prepare(plan)
	if blocker := round.Mesh.Admit(ctx, plan, sink); blocker != nil {
		s.verdict = result.Verdict{Outcome: result.Error, Diagnosis: blocker}
		return
	}
	s.verdict = round.Jobs.Run(ctx, plan, sink)
	if s.verdict.Outcome == result.Error && s.podOf() == nil {
		s.blame(s.verdict.Diagnosis, round)
	}
}

// blame gives the helper up if the trouble is due to it.
func (s *slot) blame(trouble *result.Diagnosis, round Round) {
	ownImage := s.job.Spec.Template.Spec.Containers[0].Image
	if helper.IsToBlame(trouble, round.HelperImage, []string{ownImage}) && !diag.Routine(trouble) && trouble.State != result.Progressing {
		round.Helper.GiveUp(errors.New(trouble.Cause))
	}
}

// take leaves out what is about the holding, and not about the test.
func (s *slot) take(event result.Event, round Round) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch event.Kind {
	case result.Creating, result.Released:
		return
	case result.Created:
		s.jobUID = event.Resource.UID
	case result.Log:
		// The test's own lines come over the stream.
		if event.Source == s.config.Container {
			return
		}
	case result.PhaseEntered:
		if event.Phase == result.Running || event.Phase == result.Finishing {
			return
		}
	case result.Blocked:
		if s.pod == nil && event.Diagnosis.State != result.Progressing && !diag.Routine(event.Diagnosis) {
			// A busy kubelet fails to mount a new ConfigMap now and then. If that lasts, the Job's verdict says so.
			if !diag.FailsToMount(event.Diagnosis) {
				s.blame(event.Diagnosis, round)
			}
			s.trouble = &fault.Error{Diagnosis: event.Diagnosis}
			s.wake()
		}
	default:
	}
	// What the Job has waited for is over by its turn.
	if s.sink != nil {
		s.sink(event)
	} else if len(s.early) < mostEarlyEvents && event.Kind != result.Blocked {
		s.early = append(s.early, event)
	}
}

// listen first passes on what has happened so far.
func (s *slot) listen(sink result.Sink, output func([]byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, event := range s.early {
		sink(event)
	}
	s.sink, s.output, s.early = sink, output, nil
}

func (s *slot) wake() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *slot) edit(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.wake()
}

func (s *slot) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

// podOf is nil until the pod has been found to run.
func (s *slot) podOf() *corev1.Pod {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pod
}

// state has a nil link while there is none.
func (s *slot) state() (link *helper.Link, trouble error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.link, s.trouble
}
