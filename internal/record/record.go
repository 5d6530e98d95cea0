// Package record keeps what is asked for of a run: reports, the event log, and which tests to rerun.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/verify/verify/internal/eventlog"
	"github.com/verify/verify/internal/exit"
	"github.com/verify/verify/internal/lastrun"
	"github.com/verify/verify/internal/mask"
	"github.com/verify/verify/internal/pipeline"
	"github.com/verify/verify/internal/report"
	"github.com/verify/verify/pkg/result"
)

// Options are paths, each of which may be empty.
type Options struct{ ReportDir, JUnit, EventLog string }

// Recording is of one run. It ends with Refuse or Run.
type Recording struct {
	options Options
	reports *report.Recorder
	events  *eventlog.Log
	masker  mask.Masker
}

// Start comes before the config is read, so that no failure can leave an earlier run's reports standing.
func Start(options Options) (r *Recording, err error) {
	r = &Recording{options: options}
	r.reports, err = report.Open(report.Options{Dir: options.ReportDir, JUnit: options.JUnit, Mask: func(text string) string { return r.masker.Text(text) }})
	if err == nil && options.EventLog != "" {
		r.events, err = eventlog.Create(options.EventLog)
	}
	return r, err
}

// Refuse records why there will be no run, and returns that.
func (r *Recording) Refuse(cause error) error {
	if err := r.finish(result.Run{}, report.Ending{Err: cause}); err != nil {
		return errors.Join(cause, err)
	}
	return cause
}

// Run carries the plan out. An error beside a run with tasks means that the record is incomplete.
func (r *Recording) Run(ctx context.Context, plan *pipeline.Plan, sink result.Sink) (result.Run, error) {
	r.masker = plan.Masker()
	if r.events != nil {
		sink = r.events.Tee(sink)
	}
	run, err := plan.Run(ctx, pipeline.Output{OutputsDir: r.reports.OutputsDir, KeepsLogs: r.options.ReportDir != "", Sink: func(event result.Event) {
		r.reports.Event(event)
		sink(event)
	}})
	if config := plan.TestsFrom(); config != "" {
		if err := lastrun.Note(config, run); err != nil {
			sink.Warnf("--rerun-failed will not know of this run: %v", err)
		}
	}
	unwritten := r.finish(run, report.Ending{RunID: plan.RunID(), Stopped: whyStopped(ctx), Err: err})
	return run, cmp.Or(err, exit.With(exit.Trouble, unwritten))
}

func (r *Recording) finish(run result.Run, ending report.Ending) error {
	err := r.reports.Finish(run, ending)
	if r.events != nil {
		err = errors.Join(err, r.events.Close())
	}
	return err
}

func whyStopped(ctx context.Context) string {
	cause := context.Cause(ctx)
	if cause == nil {
		return ""
	}
	signal := syscall.Signal(exit.Of(cause) - exit.Signal(0))
	return cmp.Or(cause.Error(), fmt.Sprintf("signal %d (%s)", signal, signal))
}
