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

// Options are paths, each of which may be empty.
type Options struct{ ReportDir, JUnit, EventLog string }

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
	masker  mask.Masker
	sink    result.Sink
}

// Start comes before the config is read, so that no failure can leave an earlier run's reports standing.
func Start(options Options) (r *Recording, err error) {
	r = &Recording{options: options}
	r.reports, err = report.Open(report.Options{
		Dir: options.ReportDir, JUnit: options.JUnit, Mask: func(text string) string { return r.masker.Text(text) },
		Warn: func(task, text string) { r.sink(result.Event{Kind: result.Warning, Task: task, Text: text}) },
	})
	if err == nil && options.EventLog != "" {
		r.events, err = eventlog.Create(options.EventLog)
	}
	return r, err
}

// Replace writes the reports of a run that was not recorded, without logs.
func Replace(options Options, run result.Run) error {
	r, err := Start(Options{ReportDir: options.ReportDir, JUnit: options.JUnit})
	if err != nil {
		return err
	}
	return r.reports.Finish(run, report.Ending{})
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
	if r.events != nil {
		sink = r.events.Tee(sink)
	}
	r.masker, r.sink = planned.Masker, sink
	output := work.Output{OutputsDir: r.reports.OutputsDir, KeepsLogs: r.options.ReportDir != ""}
	output.Sink = func(event result.Event) {
		r.reports.Event(event)
		// The run ends only once the reports are written.
		if event.Kind != result.RunEnded {
			sink(event)
		}
	}
	run, err := carryOut(ctx, planned, output)
	if err != nil {
		return run, r.Refuse(err)
	}
	if _, ranConfigsTests := planned.Request.Tests.(plan.Selected); ranConfigsTests {
		if err := lastrun.Note(planned.Config.File, run); err != nil {
			sink.Warnf("--rerun-failed will not know of this run: %v", err)
		}
	}
	if err := r.reports.Finish(run, report.Ending{RunID: planned.Target.RunID, Stopped: whyStopped(ctx)}); err != nil {
		task := unwritten("write:reports", err)
		run.Tasks = append(run.Tasks, task)
		sink(result.Event{Kind: result.TaskEnded, Task: task.Name, Result: &task})
	}
	sink(result.Event{Kind: result.RunEnded, Outcome: run.Outcome()})
	if err := r.closeEvents(); err != nil {
		run.Tasks = append(run.Tasks, unwritten("write:events", err))
	}
	return run, nil
}

func unwritten(name string, err error) result.Task {
	return result.Task{Name: name, Role: result.Support, Started: time.Now(), Verdict: result.Verdict{Outcome: result.Error, Diagnosis: &result.Diagnosis{
		Code: "report-unwritten", State: result.Hopeless, Cause: strings.ReplaceAll(err.Error(), "\n", "; "), Fix: "Check the path, and the room on its disk.",
	}}}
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
