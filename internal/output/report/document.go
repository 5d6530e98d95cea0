package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/verify/verify/internal/output/tally"
	"github.com/verify/verify/pkg/result"
)

const (
	schemaVersion = 1
	jsonSignature = "{\n  \"generator\": \"verify\","
)

// document is what all reports are made from. Its JSON form is report.json, which people store and parse:
// removing a field or changing its meaning calls for a new schemaVersion.
type document struct {
	Generator     string         `json:"generator"`
	SchemaVersion int            `json:"schemaVersion"`
	Outcome       result.Outcome `json:"outcome"`
	RunID         string         `json:"runId"`
	Started       time.Time      `json:"started,omitzero"`
	Duration      time.Duration  `json:"durationNanos"`
	Stopped       string         `json:"stopped,omitempty"`
	Error         string         `json:"error,omitempty"`
	// WriteError says why logs or reports are missing.
	WriteError  string       `json:"writeError,omitempty"`
	Tests       []*taskEntry `json:"tests"`
	Stages      []*taskEntry `json:"stages"`
	Application []string     `json:"application,omitempty"`
	// Cases sums up those of all the tests.
	Cases result.CaseCounts `json:"cases,omitzero"`
	// Tested says what the tests ran against.
	Tested *result.Tested `json:"tested,omitempty"`

	// Tasks are the tests and stages, in the order of the run.
	Tasks           []*taskEntry `json:"-"`
	ApplicationTail string       `json:"-"`
	Tally           tally.Totals `json:"-"`
}

// verdict is result.Verdict with flaky always present.
type verdict struct {
	Outcome   result.Outcome    `json:"outcome"`
	Flaky     bool              `json:"flaky"`
	ExitCode  *int              `json:"exitCode,omitempty"`
	Diagnosis *result.Diagnosis `json:"diagnosis,omitempty"`
	LastLines []string          `json:"lastLines,omitempty"`
	Kept      []result.Resource `json:"kept,omitempty"`
	Leftovers []result.Leftover `json:"leftovers,omitempty"`
	Losses    []string          `json:"losses,omitempty"`
}

func verdictOf(v result.Verdict) verdict {
	return verdict{v.Outcome, v.Flaky, v.ExitCode, v.Diagnosis, v.LastLines, v.Kept, v.Leftovers, v.Losses}
}

type taskEntry struct {
	Name string      `json:"name"`
	Role result.Role `json:"role"`
	verdict
	Origin   result.Origin  `json:"origin,omitzero"`
	Folder   string         `json:"folder,omitempty"`
	Started  time.Time      `json:"started,omitzero"`
	Duration time.Duration  `json:"durationNanos"`
	Queued   time.Duration  `json:"queuedNanos"`
	Shards   []result.Shard `json:"shards,omitempty"`
	Attempts []attemptEntry `json:"attempts"`
	// Cases sums up JUnitFiles and printed, which has the Go tests.
	Cases      result.CaseCounts `json:"cases,omitzero"`
	JUnitFiles []mergedFile      `json:"junitFiles,omitempty"`
	// FailedCases are the first of those that did not pass.
	FailedCases []result.Case `json:"failedCases,omitempty"`

	printed []mergedFile
}

type attemptEntry struct {
	result.Try
	verdict
	Retried     bool          `json:"retried"`
	Started     time.Time     `json:"started,omitzero"`
	Duration    time.Duration `json:"durationNanos"`
	Spans       []result.Span `json:"spans"`
	Logs        []string      `json:"logs"`
	Attachments []string      `json:"attachments,omitempty"`
	Outputs     string        `json:"outputs,omitempty"`

	Tail string `json:"-"`
}

func (r *Writer) document(run result.Run, ending Ending, writeFailure error) *document {
	doc := &document{
		Generator: "verify", SchemaVersion: schemaVersion, Outcome: run.Outcome(), RunID: ending.RunID,
		Started: run.Started, Duration: run.Duration, Stopped: ending.Stopped,
		Error: r.describe(ending.Err), WriteError: r.describe(writeFailure),
		Tests: []*taskEntry{}, Stages: []*taskEntry{},
		Application:     r.store.applicationFiles.paths(result.Attachment),
		ApplicationTail: harmless(r.applicationTail.text(true), r.mask),
		Tested:          run.Tested(),
		Tally:           tally.Of(run),
	}
	switch {
	case ending.Stopped != "":
		doc.Outcome = result.Cancelled
	case ending.Err != nil, writeFailure != nil && (doc.Outcome == result.Passed || doc.Outcome == result.Untested):
		doc.Outcome = result.Error
	}
	merging := newMerger(r.store, r.mask)
	for _, task := range run.Tasks {
		entry := r.taskEntry(task, merging)
		doc.Cases = doc.Cases.Plus(entry.Cases)
		doc.Tasks = append(doc.Tasks, entry)
		if task.Role == result.Test {
			doc.Tests = append(doc.Tests, entry)
		} else {
			doc.Stages = append(doc.Stages, entry)
		}
	}
	return doc
}

func (r *Writer) describe(err error) string {
	if err == nil {
		return ""
	}
	return cmp.Or(r.mask(err.Error()), "unknown error")
}

func (r *Writer) taskEntry(task result.Task, merging *merger) *taskEntry {
	entry := &taskEntry{
		Name: task.Name, Role: task.Role, verdict: verdictOf(task.Verdict), Origin: task.Origin,
		Started: task.Started, Duration: task.Duration, Queued: task.Queued, Shards: task.Shards, Attempts: []attemptEntry{},
		FailedCases: task.Cases.Failures,
	}
	if f := r.store.tasks[task.Name]; f != nil {
		entry.Folder = f.path
	}
	for _, attempt := range task.Attempts {
		record := r.attempt(task.Name, attempt.Try)
		entry.Attempts = append(entry.Attempts, attemptEntry{
			Try: attempt.Try, verdict: verdictOf(attempt.Verdict), Retried: attempt.Retried,
			Started: attempt.Started, Duration: attempt.Duration, Spans: append([]result.Span{}, attempt.Spans...),
			Logs: record.files.paths(result.Log), Attachments: record.files.paths(result.Attachment), Outputs: record.outputs,
			Tail: harmless(record.tail.text(false), r.mask),
		})
		if len(attempt.Cases.Printed) > 0 && !attempt.Retried {
			entry.printed = append(entry.printed, merging.admitPrinted(attempt.Cases.Printed, attempt.Try))
		} else if record.outputs != "" && !attempt.Retried {
			entry.JUnitFiles = append(entry.JUnitFiles, merging.mergeFolder(record.outputs, attempt.Try, attempt.Outcome == result.Passed)...)
		}
	}
	for _, file := range entry.caseFiles() {
		entry.Cases = entry.Cases.Plus(file.Cases)
	}
	if bad := entry.Cases.Bad(); bad > 0 && task.Outcome == result.Passed && r.warn != nil {
		r.warn(task.Name, fmt.Sprintf("it exited 0, but its JUnit files hold cases that did not pass: %d", bad))
	}
	return entry
}

func renderJSON(w io.Writer, doc *document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(doc)
}
