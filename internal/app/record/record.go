// Package record keeps what is asked for of a run: reports, the event log, and which tests to rerun.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/engine/work"
	"github.com/verify/verify/internal/output/eventlog"
	"github.com/verify/verify/internal/output/lastrun"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/output/report"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/result"
)

// Options say what to keep.
type Options struct {
	// ReportDir, JUnit and EventLog are paths, each of which may be empty.
	ReportDir, JUnit, EventLog string
	// Masker is the command's.
	Masker *mask.Masker
}

// Paths lists all that a Recording may write in the project.
func (o Options) Paths() []string {
	paths := []string{report.DefaultOutputs, o.JUnit, o.EventLog}
	if o.ReportDir != "" {
		paths = append(paths, o.ReportDir)
		for _, name := range []string{"report.json", "report.html", "junit.xml"} {
			paths = append(paths, filepath.Join(o.ReportDir, name))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Recording is of one run. It ends with Refuse or Run.
type Recording struct {
	options Options
	reports *report.Writer
	events  *eventlog.Log
	sink    result.Sink
	// noteLastRun is nil unless the run is one that --rerun-failed goes by.
	noteLastRun func(result.Run) error
	// passed is set once every file is written, if they say that the run passed.
	passed atomic.Pointer[result.Run]
}

// Start comes before the config is read, so that no failure can leave an earlier run's reports standing.
func Start(options Options) (r *Recording, err error) {
	r = &Recording{options: options}
	r.reports, err = report.Open(report.Options{
		Dir: options.ReportDir, JUnit: options.JUnit, Mask: options.Masker.Text,
		Warn: func(task, text string) { r.sink(result.Event{Kind: result.Warning, Task: task, Text: text}) },
	})
	var eventsErr error
	if options.EventLog != "" {
		r.events, eventsErr = eventlog.Create(options.EventLog)
	}
	if err != nil {
		return nil, errors.Join(err, eventsErr, r.closeEvents())
	}
	if eventsErr != nil {
		return nil, r.Refuse(eventsErr)
	}
	return r, nil
}

// Replace writes the reports of a run that was not recorded, without logs.
func Replace(options Options, run result.Run) error {
	r, err := Start(Options{ReportDir: options.ReportDir, JUnit: options.JUnit, Masker: options.Masker})
	if err != nil {
		return err
	}
	return r.reports.Finish(run, report.Ending{})
}

// Refuse replaces an earlier run's files by the cause for which there is no run, and returns that.
func Refuse(options Options, cause error) error {
	r, err := Start(options)
	if err != nil {
		return errors.Join(cause, err)
	}
	return r.Refuse(cause)
}

// Refuse records why there will be no run, and returns that.
func (r *Recording) Refuse(cause error) error {
	if err := errors.Join(r.reports.Finish(result.Run{}, report.Ending{Err: cause}), r.closeEvents()); err != nil {
		return errors.Join(cause, err)
	}
	return cause
}

// Runner is how a plan is carried out: engine.Session's Run or Round.
type Runner func(context.Context, *plan.Plan, work.Output) (result.Run, error)

// Run carries the plan out. A report that cannot be written is one more task of the run, in error.
func (r *Recording) Run(ctx context.Context, planned *plan.Plan, carryOut Runner, sink result.Sink) (result.Run, error) {
	r.sink = sink
	if r.events != nil {
		r.sink = r.events.Tee(sink)
	}
	// With --args, a test may pass without the case that failed.
	if _, runsConfigsTests := planned.Request.Tests.(plan.Selected); runsConfigsTests && len(planned.Settings.Args) == 0 {
		r.noteLastRun = func(run result.Run) error { return lastrun.Note(planned.Config.File, run) }
	}
	output := work.Output{OutputsDir: r.reports.OutputsDir, CasesOf: r.reports.CasesOf, KeepsLogs: r.options.ReportDir != ""}
	output.Sink = func(event result.Event) {
		r.reports.Event(event)
		// The run ends only once the reports are written.
		if event.Kind != result.RunEnded {
			r.sink(event)
		}
	}
	run, err := carryOut(ctx, planned, output)
	if err != nil {
		return run, r.Refuse(err)
	}
	return r.finish(run, report.Ending{RunID: planned.Target.RunID, Stopped: whyStopped(ctx)}, sink), nil
}

// finish writes each file so that it knows of those that have failed before it, and amends it for those that fail after it.
func (r *Recording) finish(run result.Run, ending report.Ending, console result.Sink) result.Run {
	r.noteForRerun(run)
	isRecorded := true
	fail := func(name string, err error, sink result.Sink) {
		task := unwritten(name, err)
		run.Tasks = append(run.Tasks, task)
		isRecorded = false
		sink(result.Event{Kind: result.TaskEnded, Task: task.Name, Result: &task})
	}
	if err := r.reports.Finish(run, ending); err != nil {
		fail("write:reports", err, r.sink)
	}
	if r.events != nil {
		if err := r.events.End(run.Outcome()); err != nil {
			fail("write:events", r.reports.Amend(err), console)
		}
	}
	if !isRecorded {
		r.forgetPasses(run)
	}
	console(result.Event{Kind: result.RunEnded, Outcome: run.Outcome()})
	if run.Outcome() == result.Passed {
		r.passed.Store(&run)
	}
	return run
}

// Retract is for a command that fails after its run was recorded as passed, as when the summary cannot be printed.
func (r *Recording) Retract(cause error) {
	run := r.passed.Swap(nil)
	if run == nil {
		return
	}
	// The command has its error already, and a report that cannot be amended is removed.
	_ = r.reports.Amend(errors.New(cmp.Or(cause.Error(), fmt.Sprintf("verify ended with exit code %d", exit.Of(cause)))))
	if r.events != nil {
		r.events.Retract()
	}
	r.forgetPasses(*run)
}

func (r *Recording) noteForRerun(run result.Run) {
	if r.noteLastRun == nil {
		return
	}
	if err := r.noteLastRun(run); err != nil {
		r.sink.Warnf("--rerun-failed will not know of this run: %v", err)
	}
}

// forgetPasses has --rerun-failed select the tests whose pass is not on record.
func (r *Recording) forgetPasses(run result.Run) {
	if r.noteLastRun == nil {
		return
	}
	run.Tasks = slices.Clone(run.Tasks)
	for i, task := range run.Tasks {
		if task.Outcome == result.Passed {
			run.Tasks[i].Outcome = result.Error
		}
	}
	_ = r.noteLastRun(run) // a state that cannot be written is removed
}

func unwritten(name string, err error) result.Task {
	verdict := result.Verdict{Outcome: result.Error, Diagnosis: &result.Diagnosis{
		Code: "report-unwritten", State: result.Hopeless, Cause: strings.ReplaceAll(err.Error(), "\n", "; "),
		Fix: "Check the path, and the room on its disk.",
	}}
	return result.Task{Name: name, Role: result.Support, Stage: result.ReportStage, Started: time.Now(), Verdict: verdict}
}

func (r *Recording) closeEvents() error {
	if r.events == nil {
		return nil
	}
	return r.events.Close()
}

func whyStopped(ctx context.Context) string {
	cause := context.Cause(ctx)
	if cause == nil {
		return ""
	}
	signal := syscall.Signal(exit.Of(cause) - exit.Signal(0))
	return cmp.Or(cause.Error(), fmt.Sprintf("signal %d (%s)", signal, signal))
}
