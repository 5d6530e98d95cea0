// Package executor says what a kind of test is. Each kind is a package below this one.
package executor

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/apischema"
	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/cluster/mesh"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/observe"
	"github.com/verify/verify/internal/cluster/rights"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Executor runs one kind of test.
type Executor interface {
	// Place is where a test of its kind runs.
	Place(Test) Place
	// Accepts reports whether the test is of its kind.
	Accepts(Test) bool
	// Check finds the mistakes that can be found before the run, and says what the test requires. It uses no cluster.
	Check(Test) (Requirements, error)
	// Run makes one attempt, and returns once all that it made is gone. An error says that the attempt could not be begun.
	Run(context.Context, Test, Attempt) (result.Verdict, error)
}

// JobComposer is an Executor whose tests are Jobs, which `verify render --tests` prints.
type JobComposer interface {
	Compose(Test) (*k8sjob.Plan, error)
}

// Requirements are what a test needs in order to run.
type Requirements struct {
	// Images are the names of those that it runs, as they are written.
	Images []string
	// Inputs are the files that it is made from, apart from its `files` and `watch`.
	Inputs []watch.Input
	// Cluster and Docker say which of the Clients it uses.
	Cluster, Docker bool
	// PortForwards says that it can reach ports of this machine.
	PortForwards bool
	// Jobs are what it creates. The rights that it needs follow from them.
	Jobs []*k8sjob.Plan
	// Rights are those that it needs beside that.
	Rights []rights.Need
	// NeedsCases is as in runner.Task.
	NeedsCases bool
	// TakesArgs says that it has a command for --args to go to.
	TakesArgs bool
	// LogSources name where its lines come from.
	LogSources []string
	Warnings   []string
}

// Clients reach the cluster and Docker. Those that nothing in the run requires are not set.
type Clients struct {
	Objects objects.Client
	Jobs    *k8sjob.Runner
	Mesh    *mesh.Gate
	Docker  *daemon.Engine
	// These are what the checks of one round share.
	Observer *observe.Observer
	Schemas  *apischema.Library
	Dialer   *forward.Dialer
}

// EndRound closes the watches and tunnels that the round's checks have opened.
func (c Clients) EndRound() {
	if c.HasCluster() {
		c.Observer.Close()
		c.Dialer.Close()
	}
}

// HasCluster reports whether the run uses a cluster.
func (c Clients) HasCluster() bool { return c.Objects.Connection != nil }

// Attempt is what one attempt of a test runs with.
type Attempt struct {
	Clients
	// Scope takes the removal of what outlives the attempt.
	Scope *runner.Scope
	// Sink takes its events.
	Sink result.Sink
	// Mask hides the secrets in a text that goes anywhere but to Sink.
	Mask func(string) string
	// Workloads lists those that the run has deployed.
	Workloads func(context.Context) []corev1.ObjectReference
	// Shell, unless nil, asks for a shell in the test's container. A kind of test that has none passes over it.
	Shell *hold.Request
	// Held, unless nil, gets the first try at a test that runs as a Job.
	Held HeldRunner
}

// HeldRunner runs a test in a Job that has been started ahead, or that is given newer files than its image has.
// compose makes the test's plain Job. Its error may be ErrNotHeld.
type HeldRunner func(ctx context.Context, test Test, compose func(Test) (*k8sjob.Plan, error), sink result.Sink) (result.Verdict, error)

// ErrNotHeld says that the test has not begun, and is to be run as a plain Job.
var ErrNotHeld = errors.New("no Job is held for the test")
