package k8sjob

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/owner/creation"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/internal/sys/patience"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/shell"
	"github.com/verify/verify/pkg/result"
)

// DefaultPatience is what a zero Options.Patience means.
const DefaultPatience = time.Minute

// maxLogStreams bounds the logs followed at once. Each takes an inotify instance
// on its node, which has 128 by default. Logs beyond it are polled.
const maxLogStreams = 48

// Options configure a Runner.
type Options struct {
	// Patience is how long to wait for what may heal, an API server included.
	Patience time.Duration
	// KubectlFlags, such as "--context prod", go into the commands that are suggested to the user.
	// They go in as they are, so the caller quotes them for a shell.
	KubectlFlags string
}

// Runner runs Jobs, any number at once, from watches that they share.
// A few seconds after its last Run it is idle, so a program may keep one for its whole life.
type Runner struct {
	config     *rest.Config
	client     kubernetes.Interface
	options    Options
	logStreams chan struct{}
	starting   chan struct{}
	owner      string
	observers  observerPool
	// users has the user id for each namespace.
	users memo.Map[string, *int64]
}

// NewRunner makes a Runner, which must be closed. It sends no request yet.
func NewRunner(config *rest.Config, options Options) (*Runner, error) {
	client, err := kube.NewClient(config)
	if err != nil {
		return nil, err
	}
	options.Patience = cmp.Or(options.Patience, DefaultPatience)
	r := &Runner{
		config: config, client: client, options: options, owner: marks.Owner(),
		logStreams: make(chan struct{}, maxLogStreams), starting: make(chan struct{}, maxStarting),
	}
	r.observers = observerPool{start: r.startObserver, shared: map[scope]*sharedObserver{}}
	return r, nil
}

func (r *Runner) startObserver(ctx context.Context, s scope, o *observer, running *sync.WaitGroup) {
	o.start(ctx, r.client, s, running)
	running.Go(safe.Func(ctx, func() { r.beat(ctx, o) }))
}

// Close ends the watches. Call it once every Run has returned.
func (r *Runner) Close() { r.observers.close() }

// Prepare starts the watches that the plan's Job will need, so that Run waits less for them.
// It is optional. The watches end if no Run follows within a few seconds.
func (r *Runner) Prepare(plan *Plan) {
	r.observers.release(r.observers.acquire(scopeOf(plan.Job)))
}

func scopeOf(job *batchv1.Job) scope {
	return scope{cmp.Or(job.Namespace, metav1.NamespaceDefault), job.Labels[RunIDLabel]}
}

// Run creates the plan's Job, sends its output and progress to sink, and returns
// the verdict once the Job and its pods are gone. If ctx ends first the verdict
// is Cancelled, and the clean-up still takes place.
//
// A panic in the sink, or in any goroutine that works for the Job, cancels it
// likewise. The verdict is then an Error with the code "internal-error".
func (r *Runner) Run(ctx context.Context, plan *Plan, sink result.Sink) (verdict result.Verdict) {
	var panics safe.First
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ctx = safe.WithHandler(ctx, func(p *safe.Panic) {
		panics.Keep(p)
		cancel()
	})
	panics.Keep(safe.Catch(func() { r.runJob(ctx, plan, guardSink(ctx, sink), &verdict) }))
	if p := panics.Panic(); p != nil {
		verdict.Outcome, verdict.Diagnosis = result.Error, p.Diagnosis()
		verdict.ExitCode, verdict.LastLines = nil, nil
	}
	return verdict
}

// guardSink keeps a sink that panics from cutting short the step that called it, which may be the clean-up.
func guardSink(ctx context.Context, sink result.Sink) result.Sink {
	if sink == nil {
		return func(result.Event) {}
	}
	return func(event result.Event) {
		if p := safe.Catch(func() { sink(event) }); p != nil {
			safe.Report(ctx, p)
		}
	}
}

// observe returns the scope's observer until release is called. If it panics, the handler of ctx is told.
func (r *Runner) observe(ctx context.Context, s scope) (o *observer, release func()) {
	shared := r.observers.acquire(s)
	reportPanic := func() {
		if p := shared.panicked(); p != nil {
			r.observers.discard(shared)
			safe.Report(ctx, p)
		}
	}
	stop := context.AfterFunc(shared.stopped, reportPanic)
	return shared.observer, func() {
		stop()
		// The callback has a goroutine of its own, and could come after the verdict.
		reportPanic()
		r.observers.release(shared)
	}
}

// runJob fills the verdict in as it goes, so that what the clean-up notes there outlasts a panic.
func (r *Runner) runJob(ctx context.Context, plan *Plan, sink result.Sink, verdict *result.Verdict) {
	endTurn := r.awaitTurn(ctx, sink)
	if endTurn == nil {
		verdict.Outcome = result.Cancelled
		return
	}
	defer endTurn()
	job := plan.Job.DeepCopy()
	job.Namespace = scopeOf(job).namespace
	for _, meta := range []*metav1.ObjectMeta{&job.ObjectMeta, &job.Spec.Template.ObjectMeta} {
		metav1.SetMetaDataAnnotation(meta, marks.OwnerAnnotation, r.owner)
		metav1.SetMetaDataAnnotation(meta, marks.ObjectAnnotation, marks.Place("Job", job.Namespace, job.Name))
	}
	watches, release := r.observe(ctx, scopeOf(job))
	defer release()
	run := &jobRun{
		Runner: r, plan: plan, submitted: job, sink: sink, endTurn: endTurn, tracker: newTracker(plan.deciding),
		observer: watches, wait: patience.Waiter{Patience: r.options.Patience, Sink: sink},
	}
	run.observer.track(job.Name, run.tracker)
	defer run.observer.forget(job.Name)
	// Deferred, so that not even a panic leaves the Job behind.
	defer run.dispose(context.WithoutCancel(ctx), verdict)
	run.planCompanions()
	sink.Enter(result.Scheduling)
	if refusal := run.create(ctx); refusal != nil {
		*verdict = *refusal
	} else {
		defer run.giveCompanionsTo(ctx, run.tracker.view().job)()
		*verdict = run.follow(ctx)
	}
	if verdict.Outcome != result.Passed {
		run.attachObjects()
	}
}

// jobRun is one call of Run.
type jobRun struct {
	*Runner
	plan       *Plan
	submitted  *batchv1.Job
	sink       result.Sink
	observer   *observer
	tracker    *tracker
	endTurn    func()
	wait       patience.Waiter
	companions []*companion

	// announced says that a Creating event was sent.
	announced bool
	creation  creation.Creation
	// warnings are the API server's on creating the Job.
	warnings []string
}

// resource describes a Job to the user.
func (r *Runner) resource(job *batchv1.Job) result.Resource {
	kubectl := r.kubectl(job.Namespace)
	pods := shell.Join("-l", batchv1.JobNameLabel+"="+job.Name)
	return result.Resource{
		Kind: "Job", Namespace: job.Namespace, Name: job.Name, UID: string(job.UID),
		Inspect: []string{kubectl + " describe pods " + pods, kubectl + " logs --all-containers --tail=-1 " + pods},
		Remove:  kubectl + " delete job " + shell.Operand(job.Name),
	}
}

func (r *Runner) kubectl(namespace string) string {
	return strings.TrimSpace("kubectl "+r.options.KubectlFlags) + " -n " + shell.Join(namespace)
}
