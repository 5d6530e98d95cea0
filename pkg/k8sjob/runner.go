package k8sjob

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/sys/patience"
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
	KubectlFlags string
}

// Runner runs Jobs, any number at once, from watches that they share.
type Runner struct {
	config     *rest.Config
	client     kubernetes.Interface
	options    Options
	logStreams chan struct{}
	starting   chan struct{}
	owner      string

	stop       context.CancelFunc
	background sync.WaitGroup
	observe    func(scope) *observer
}

// NewRunner makes a Runner, which must be closed. It sends no request yet.
func NewRunner(config *rest.Config, options Options) (*Runner, error) {
	client, err := kube.NewClient(config)
	if err != nil {
		return nil, err
	}
	options.Patience = cmp.Or(options.Patience, DefaultPatience)
	ctx, stop := context.WithCancel(context.Background())
	r := &Runner{
		config: config, client: client, options: options, owner: marks.Owner(), stop: stop,
		logStreams: make(chan struct{}, maxLogStreams), starting: make(chan struct{}, maxStarting),
	}
	var mu sync.Mutex
	observers := map[scope]*observer{}
	r.observe = func(s scope) *observer {
		mu.Lock()
		defer mu.Unlock()
		if observers[s] == nil {
			o := startObserver(ctx, client, s, &r.background)
			observers[s] = o
			r.background.Go(func() { r.beat(ctx, o) })
		}
		return observers[s]
	}
	return r, nil
}

// Close ends the watches. Call it once every Run has returned.
func (r *Runner) Close() {
	r.stop()
	r.background.Wait()
}

// Prepare starts the watches that the plan's Job will need, so that Run waits less for them. It is optional.
func (r *Runner) Prepare(plan *Plan) { r.observe(scopeOf(plan.Job)) }

func scopeOf(job *batchv1.Job) scope {
	return scope{cmp.Or(job.Namespace, metav1.NamespaceDefault), job.Labels[RunIDLabel]}
}

// Run creates the plan's Job, sends its output and progress to sink, and returns
// the verdict once the Job and its pods are gone. If ctx ends first the verdict
// is Cancelled, and the clean-up still takes place.
func (r *Runner) Run(ctx context.Context, plan *Plan, sink result.Sink) (verdict result.Verdict) {
	if sink == nil {
		sink = func(result.Event) {}
	}
	endTurn := r.awaitTurn(ctx, sink)
	if endTurn == nil {
		return result.Verdict{Outcome: result.Cancelled}
	}
	defer endTurn()
	job := plan.Job.DeepCopy()
	job.Namespace = scopeOf(job).namespace
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, marks.OwnerAnnotation, r.owner)
	metav1.SetMetaDataAnnotation(&job.Spec.Template.ObjectMeta, marks.OwnerAnnotation, r.owner)
	run := &jobRun{
		Runner: r, plan: plan, submitted: job, sink: sink, endTurn: endTurn, tracker: newTracker(plan.deciding),
		observer: r.observe(scopeOf(job)), wait: patience.Waiter{Patience: r.options.Patience, Sink: sink},
	}
	run.observer.track(job.Name, run.tracker)
	defer run.observer.forget(job.Name)
	// Deferred, so that not even a panic leaves the Job behind.
	defer func() { run.dispose(context.WithoutCancel(ctx), &verdict) }()
	run.planCompanions()
	sink.Enter(result.Scheduling)
	if refusal := run.create(ctx); refusal != nil {
		verdict = *refusal
	} else {
		defer run.giveCompanionsTo(ctx, run.tracker.view().job)()
		verdict = run.follow(ctx)
	}
	if verdict.Outcome != result.Passed {
		run.attachObjects()
	}
	return verdict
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

	// announced says that a Creating event was sent; mayExist, that a create may have been carried out.
	announced, mayExist bool
	// firstSent is when the first such create was sent. unanswered says that one was given up on, and could yet land.
	firstSent  time.Time
	unanswered bool
	// warnings are the API server's on creating the Job.
	warnings []string
}

// resource describes a Job to the user.
func (r *Runner) resource(job *batchv1.Job) result.Resource {
	kubectl := r.kubectl(job.Namespace)
	pods := fmt.Sprintf("-l %s=%s", batchv1.JobNameLabel, job.Name)
	return result.Resource{
		Kind: "Job", Namespace: job.Namespace, Name: job.Name, UID: string(job.UID),
		Inspect: []string{kubectl + " describe pods " + pods, kubectl + " logs --all-containers --tail=-1 " + pods},
		Remove:  kubectl + " delete job " + job.Name,
	}
}

func (r *Runner) kubectl(namespace string) string {
	return strings.TrimSpace("kubectl "+r.options.KubectlFlags) + " -n " + namespace
}
