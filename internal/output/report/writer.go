// Package report keeps a run's logs and outputs, and writes its JSON, JUnit and HTML reports.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/verify/verify/pkg/result"
)

// Options say where the reports go. Either path may be empty.
type Options struct {
	// Dir receives the three reports, the logs and the outputs.
	Dir string
	// JUnit receives the JUnit report.
	JUnit string
	// Mask hides secrets in text that the Writer reads or derives itself. It may be nil.
	Mask func(string) string
	// Warn is told, during Finish, of a task whose outputs belie its verdict. It may be nil.
	Warn func(task, text string)
}

// Ending is what the tasks of a run do not say about it.
type Ending struct {
	RunID string
	// Stopped names what stopped the run from outside, such as "signal 2 (interrupt)".
	Stopped string
	// Err says why the run could not start.
	Err error
}

// Writer writes the reports of one run. Its methods may be called concurrently.
type Writer struct {
	targets []target
	mask    func(string) string
	warn    func(task, text string)

	mu              sync.Mutex
	store           *store
	attempts        map[attemptKey]*attemptRecord
	tails           tailBudget
	applicationTail tail
	finished        bool
	// written is what the reports say, once there are any.
	written *document
}

type attemptKey struct{ task, try string }

// attemptRecord is what is known of an attempt beyond its result.
type attemptRecord struct {
	tail    tail
	files   fileSet
	outputs string
}

// Open checks that the reports can be written, and removes those of an earlier run.
func Open(options Options) (*Writer, error) {
	targets, err := prepare(options)
	if err != nil {
		return nil, err
	}
	r := &Writer{
		targets: targets, mask: options.Mask, warn: options.Warn, store: newStore(options.Dir),
		attempts: map[attemptKey]*attemptRecord{},
	}
	if r.mask == nil {
		r.mask = func(text string) string { return text }
	}
	return r, nil
}

// Event is a result.Sink.
func (r *Writer) Event(e result.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e.Kind == result.RunStarted {
		r.store.plan(e.Planned)
	}
	if r.finished || len(r.targets) == 0 {
		return
	}
	switch e.Kind {
	case result.TaskStarted:
		r.store.startTask(e.Task)
	case result.Log:
		attempt := r.attempt(e.Task, e.Try)
		attempt.tail.add(e)
		r.store.appendLog(&attempt.files, e)
	case result.ApplicationLog:
		r.applicationTail.add(e)
	case result.Attachment:
		if name, found := strings.CutPrefix(e.Source, result.ApplicationFolder); found {
			r.store.attachToApplication(name, e)
		} else {
			r.store.attach(&r.attempt(e.Task, e.Try).files, e)
		}
	case result.AttemptEnded:
		attempt := r.attempt(e.Task, e.Try)
		r.tails.settle(&attempt.tail, e.Ended != nil && e.Ended.Outcome == result.Passed)
		r.store.closeSet(&attempt.files)
	case result.TaskEnded:
		r.store.closeTask(e.Task)
	default:
	}
}

func (r *Writer) attempt(task string, try result.Try) *attemptRecord {
	key := attemptKey{task, try.Label()}
	if r.attempts[key] == nil {
		r.attempts[key] = &attemptRecord{}
	}
	return r.attempts[key]
}

// OutputsDir creates the folder that an attempt's outputs are copied into.
// Without Options.Dir, that of a task's only attempt holds the marker file already.
func (r *Writer) OutputsDir(task string, try result.Try) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.store.tasks[task] == nil {
		task = r.mask(task) // as the events have it
	}
	folder, err := r.store.attemptFolder(task, try)
	if err == nil && r.store.keepsLogs() {
		folder = path.Join(folder, outputsFolder)
		err = makeFolders(r.store.onDisk(folder))
	}
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for the outputs: %w", err)
	}
	r.attempt(task, try).outputs = folder
	return r.store.onDisk(folder), nil
}

// Finish writes every report that it can, and returns whatever could not be written since Open.
// A run whose record is known to be incomplete is not reported as passed.
func (r *Writer) Finish(run result.Run, ending Ending) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	r.store.closeAll()
	failures := []error{r.store.failure}
	r.targets = slices.DeleteFunc(r.targets, func(t target) bool {
		err := t.check()
		failures = append(failures, err)
		return err != nil
	})
	if len(r.targets) == 0 {
		return errors.Join(failures...)
	}
	r.written = r.document(run, ending, cmp.Or(failures...))
	for _, t := range r.targets {
		if err := t.write(r.written); err != nil {
			return errors.Join(append(failures, r.amend(err))...)
		}
	}
	return errors.Join(failures...)
}

// Amend writes the finished reports again, to say that the run's record is incomplete for that cause.
// A report that cannot be written again is removed. The error includes the cause.
func (r *Writer) Amend(cause error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.written == nil {
		return cause
	}
	return r.amend(cause)
}

func (r *Writer) amend(cause error) error {
	r.written.WriteError = cmp.Or(r.written.WriteError, r.describe(cause))
	if r.written.Outcome == result.Passed || r.written.Outcome == result.Untested {
		r.written.Outcome = result.Error
	}
	// All go first, which also makes room on a full disk.
	failures := []error{cause}
	for _, t := range r.targets {
		failures = append(failures, t.clear())
	}
	for _, t := range r.targets {
		failures = append(failures, t.write(r.written))
	}
	return joinDistinct(failures)
}

// joinDistinct names a report once, however often it has failed in the same way.
func joinDistinct(failures []error) error {
	var distinct []error
	for _, err := range failures {
		if err != nil && !slices.ContainsFunc(distinct, func(known error) bool { return known.Error() == err.Error() }) {
			distinct = append(distinct, err)
		}
	}
	return errors.Join(distinct...)
}
