// Package work holds what a node works with while it runs: the clients, and what the nodes before it have brought about.
package work

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/warm"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/stage/application"
	"github.com/verify/verify/internal/stage/deploy/helm"
	"github.com/verify/verify/internal/stage/hooks"
	"github.com/verify/verify/internal/stage/live"
	"github.com/verify/verify/internal/stage/rollout"
	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
	"github.com/verify/verify/pkg/runner"
)

// Func is the work of a stage around the tests.
type Func func(context.Context, Task) error

// Task is one run of a node.
type Task struct {
	*Round
	ID    graph.ID
	Scope *runner.Scope
}

// Round is what the nodes of one round share.
type Round struct {
	*State
	Began    time.Time
	Clients  executor.Clients
	Identity owner.Identity
	Output   Output
	// Mask hides the run's secrets.
	Mask func(string) string
	// AddSecrets hides more values from now on.
	AddSecrets func(values ...string)
	// EarlierTeardown undoes the setup that an earlier round left in place.
	EarlierTeardown []Func

	// NoteRead makes a node depend on an input that planning could not know of.
	NoteRead func(graph.ID, watch.Input)
	// Outdate asks for another round, which redoes that node.
	Outdate func(graph.ID)
	// RedoNextRound is the same, but waits for the user to cause that round.
	RedoNextRound func(graph.ID)
	// Watch follows the application, once that has been checked.
	Watch atomic.Pointer[application.Watch]
	// Proof is how the barrier has found the application, if any of that may be synced.
	Proof atomic.Pointer[live.Proof]
	// IsVoid is set by a node that has cancelled itself, and asked for another round.
	IsVoid atomic.Bool
	// Routes are those that the tests themselves have to wait for.
	Routes warm.Routes
	// IsRestoring says that the loop is ending, and takes its helper out of what stays.
	IsRestoring bool
	// Selection is the nodes that the round runs.
	Selection graph.Selection
	// ChartHooks holds the test hooks of each release that has been asked for them.
	ChartHooks memo.Map[owner.Key, []helm.TestHook]
	// IsStopped reports whether the caller has stopped the round, which a Final node's context does not show.
	IsStopped func() bool
	// HasFailedTest reports whether a test of this round has failed or ended in error.
	HasFailedTest func() bool
}

// Output is where a run's products go.
type Output struct {
	Sink result.Sink
	// OutputsDir gives the folder for an attempt's outputs. If it is nil, none are copied.
	OutputsDir func(test string, try result.Try) (string, error)
	// CasesOf reads the JUnit files among those outputs. It is set if OutputsDir is.
	CasesOf func(test string, try result.Try, passed bool) result.Cases
	// KeepsLogs asks for the application's whole logs, as attachments.
	KeepsLogs bool
}

// State lasts from round to round. Its zero value is ready, but for Live.
type State struct {
	// Images maps the names of artifacts to their builds.
	Images Values
	// CompiledImages does the same for the images of goTests.
	CompiledImages Values
	// Tags are those that the tag policies gave them.
	Tags Values
	// Variables are those that steps have set.
	Variables   Values
	Application Application
	Rendered    Rendered
	Ledger      owner.Ledger[graph.ID]
	Holdings    owner.Holdings
	Forwards    forward.Set
	HookVisits  hooks.Visits
	Rebuilds    Rebuilds
	Helper      helper.Installer
	Helped      Helped
	Live        *live.Loop
	Warm        warm.Pool
	// Refreshing is held by a deployment that replaces stale pods, since two may require the same module.
	Refreshing sync.Mutex
}

// Sink takes the task's events.
func (t Task) Sink() result.Sink { return t.Scope.Emit }

// Objects is the cluster's client, which tells this task of its troubles.
func (t Task) Objects() objects.Client { return t.Clients.Objects.For(t.Sink()) }

// Owner creates objects, and enters them in the ledger under this task.
func (t Task) Owner() owner.Owner {
	ledger := t.Ledger.For(t.ID)
	notePut := func(r objects.Ref, object manifest.Object) {
		t.Application.NoteWritten(t.ID, application.Written{Key: owner.KeyOf(r), Object: object, Ledger: ledger, RoundBegan: t.Began})
	}
	return owner.Owner{Client: t.Objects(), Identity: t.Identity, Ledger: ledger, Holdings: &t.Holdings, OnPut: notePut}
}

// NoteInstalled says that Helm has written an object for this task.
func (t Task) NoteInstalled(r objects.Ref, object manifest.Object) {
	t.Application.NoteWritten(t.ID, application.Written{Key: owner.KeyOf(r), Object: object, RoundBegan: t.Began})
}

// NoteRolledOut makes what a rollout has brought a part of this task's application.
func (t Task) NoteRolledOut(reached rollout.Reached) { t.Application.NoteRolledOut(t.ID, reached) }

// Track adds an object to this task's part of the application.
func (t Task) Track(r objects.Ref) { t.Application.Track(t.ID, r) }

// Reads makes this task's node depend on an input that planning could not know of.
func (t Task) Reads(input watch.Input) { t.NoteRead(t.ID, input) }
