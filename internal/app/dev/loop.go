// Package dev runs a pipeline again whenever its inputs change.
package dev

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/klog/v2"

	"github.com/verify/verify/internal/app/record"
	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/executor/hold"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/eventlog"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/result"
)

// brokenPause is how often a broken config is tried again, since the file that will mend it may not be known.
const brokenPause = 2 * time.Second

// Options configure a loop.
type Options struct {
	// Plan reads the config afresh.
	Plan func(context.Context) (*plan.Plan, error)
	Env  *engine.Env
	// Files are inputs that the config does not name.
	Files    []string
	Poll     bool
	Keyboard *Keyboard
	Record   record.Options
	Console  *console.Console
	// Outputs are where the Console prints.
	Outputs []fs.FileInfo
	// User gets the shells, and takes their input from the Keyboard.
	User hold.User
}

type loop struct {
	Options
	sink    result.Sink
	watcher *watch.Watcher
	session *engine.Session
	echoes  echoes
	// strokes is the keyboard's, and nil once the input has ended.
	strokes <-chan stroke
	typing  typing
	// lastPlan is the latest that could be made. Keys read it while a round runs.
	lastPlan   atomic.Pointer[plan.Plan]
	wantsShell bool
	// troubledShells have left something behind or met a panic, which the loop's end reports.
	troubledShells []result.Task

	rounds int
	// standing is the last round that ran, and broken says why there has been none since.
	standing result.Run
	broken   error
}

// Run returns, once it is told to quit or ctx ends, the tests as they stand and the clean-up.
func Run(ctx context.Context, options Options) (result.Run, error) {
	l, began := &loop{Options: options, sink: options.Console.Event}, time.Now()
	l.strokes, l.typing.isTerminal = options.Keyboard.strokes, options.Keyboard.terminal != nil
	if path := options.Record.EventLog; path != "" {
		log, err := eventlog.Create(path)
		if err != nil {
			return result.Run{}, record.Refuse(record.Options{ReportDir: options.Record.ReportDir, JUnit: options.Record.JUnit}, err)
		}
		defer func() {
			if err := log.Close(); err != nil {
				result.Sink(options.Console.Event).Warnf("%v", err)
			}
		}()
		l.sink, l.Record.EventLog = log.Tee(l.sink), ""
	}
	watching, stopWatching := context.WithCancel(ctx)
	l.watcher = watch.Start(watching, watch.Options{
		Poll: options.Poll, Own: ownPaths(options.Record), Outputs: options.Outputs,
		FellBack: func(err error) { l.sink.Warnf("files are polled, since they cannot be watched: %v", err) },
	})
	l.session = engine.NewSession(options.Env, l.watcher)
	for next := (trigger{at: began}); !next.quit; {
		next = l.round(ctx, next)
	}
	stopWatching()
	for range l.watcher.Changes { //nolint:revive // it is closed once the watcher has stopped
	}
	return l.end(ctx, began)
}

// round returns what starts the next, once this one has ended and cleaned up.
func (l *loop) round(ctx context.Context, cause trigger) trigger {
	if cause.prepare != nil {
		l.watcher.Reread()
		cause.prepare(l.session)
	}
	running, supersede := context.WithCancelCause(ctx)
	defer supersede(nil)
	var played *console.Round
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		// A panic stops the loop, which still removes what it has created.
		safe.Func(running, func() { played = l.play(running, cause) })()
	}()

	// A change to a test's own folder does not cancel the round, since the test itself may have made it.
	var during watch.Change
	for {
		var next trigger
		select {
		case <-ended:
			during = during.With(l.watcher.CatchUp())
			l.show(running, played, cause)
			l.openWantedShell(ctx)
			return l.afterRound(ctx, cause, during)
		case change := <-l.watcher.Changes:
			during = during.With(change)
			if !change.IsCertain && ctx.Err() == nil {
				continue
			}
			next = trigger{at: change.At}
		case typed, isOpen := <-l.strokes:
			wantedShell := l.wantsShell
			pressed := l.onStroke(ctx, typed, isOpen)
			if l.wantsShell && !wantedShell {
				l.sink.Progressf("the shell opens once the tests have ended")
			}
			if pressed == nil {
				continue
			}
			next = *pressed
		case loan := <-l.Keyboard.loans:
			loan()
			continue
		case <-ctx.Done():
		}
		next.quit = next.quit || ctx.Err() != nil
		next.paths = during.With(watch.Change{Paths: cause.paths}).Paths
		supersede(errors.New(next.interruption()))
		<-ended
		l.show(running, played, cause)
		return next
	}
}

// afterRound waits for what starts the next round, unless something that happened during the last one does.
func (l *loop) afterRound(ctx context.Context, cause trigger, during watch.Change) trigger {
	isEcho := l.echoes.isEcho(during) && !during.IsCertain
	switch {
	case ctx.Err() != nil:
		return trigger{quit: true}
	case !isEcho:
		return trigger{at: during.At, paths: during.Paths}
	case l.broken == nil && l.session.WantsAnotherRound():
		return cause.repeated()
	case len(during.Paths) > 0:
		const message = "%s changed while the tests ran, as in the rounds before, and so starts no round; " +
			"add what tests write to .gitignore, or list their inputs under `watch`"
		l.sink.Warnf(message, trigger{paths: during.Paths})
	}

	next := l.awaitTrigger(ctx)
	next.quit = next.quit || ctx.Err() != nil
	return next
}

func (l *loop) awaitTrigger(ctx context.Context) trigger {
	var retry <-chan time.Time
	if l.broken != nil {
		retry = time.After(brokenPause)
	}
	for {
		select {
		case <-retry:
			return trigger{at: time.Now(), retry: true}
		case change := <-l.watcher.Changes:
			l.echoes.noteSave(change)
			return trigger{at: change.At, paths: change.Paths}
		case typed, isOpen := <-l.strokes:
			if pressed := l.onStroke(ctx, typed, isOpen); pressed != nil {
				return *pressed
			}
			l.openWantedShell(ctx)
		case <-ctx.Done():
			return trigger{quit: true}
		}
	}
}

// play returns nil if there is nothing new to show.
func (l *loop) play(ctx context.Context, cause trigger) *console.Round {
	planned, err := l.session.Plan(l.Files, func() (*plan.Plan, error) { return l.Plan(ctx) })
	if cause.retry && l.isNoNews(err) {
		return nil
	}
	var run result.Run
	recording, startErr := record.Start(l.Record)
	switch {
	case startErr != nil:
		err = startErr
	case err != nil:
		err = recording.Refuse(err)
	default:
		l.lastPlan.Store(planned)
		run, err = recording.Run(ctx, planned, l.session.Round, l.sink)
	}
	err = l.Record.Masker.Error(err)
	if cause.retry && l.isNoNews(err) {
		return nil
	}
	l.rounds++
	round := console.Round{Title: fmt.Sprint("round ", l.rounds), Run: run, Cause: cause.String(), Pick: l.session.Picked(), Broken: err}
	l.broken = err
	if err == nil {
		l.standing = run
	}
	shortCuts := l.session.ShortCuts()
	if err == nil && l.rounds > 1 {
		round.HasSynced, round.HasBuilt = shortCuts.HasSynced, shortCuts.HasBuilt
	}
	if err == nil && shortCuts.IsVoid {
		round.Interrupted = "run again"
	}
	if ctx.Err() != nil && slices.ContainsFunc(run.Tasks, func(task result.Task) bool { return task.Outcome == result.Cancelled }) {
		round.Interrupted = context.Cause(ctx).Error()
	}
	return &round
}

func (l *loop) show(ctx context.Context, round *console.Round, cause trigger) {
	if round == nil {
		return
	}
	round.Took, round.FromSave = time.Since(cause.at), len(cause.paths) > 0
	safe.Func(ctx, func() { l.Console.Round(*round) })()
	if l.rounds == 1 && ctx.Err() == nil {
		l.sink.Progressf("watching for changes; %s", keysHint(round.Run))
	}
	logUsage()
}

func keysHint(run result.Run) string {
	if run.IsUntested {
		return "Enter looks at every file again, q quits, ? lists the keys"
	}
	return "Enter reruns all tests, f the failed ones, q quits, ? lists the keys"
}

// ownPaths are those that this program writes, and kubectl's cache. A project may hold the user's home, as it does in some containers.
func ownPaths(options record.Options) []string {
	paths := options.Paths()
	if cache, err := os.UserCacheDir(); err == nil {
		paths = append(paths, filepath.Join(cache, "verify"))
	}
	if home, err := os.UserHomeDir(); err == nil {
		paths = append(paths, filepath.Join(home, ".kube", "cache"))
	}
	return paths
}

func (l *loop) isNoNews(err error) bool {
	return err != nil && l.broken != nil && l.Record.Masker.Text(err.Error()) == l.broken.Error()
}

// logUsage lets -v show whether a long loop grows.
func logUsage() {
	if log := klog.Background().V(2); log.Enabled() {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		log.Info("Round ended", "goroutines", runtime.NumGoroutine(), "heapKiB", memory.HeapAlloc>>10)
	}
}
