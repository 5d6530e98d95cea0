package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/pkg/result"
)

// releasedReport and releasedEvents are of the same run.
const (
	releasedReport = "testdata/released/report"
	releasedEvents = "../eventlog/testdata/released/events.jsonl"
)

func TestAReleasedReportFolderIsReplaced(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(releasedReport)))
	write(t, dir, map[string]string{"tests/mine/notes.txt": "not the run's"})

	record(t, Options{Dir: dir}, runOf(ended("fails", result.Passed)), Ending{RunID: "today"})

	equal(t, filesIn(t, dir), []string{"junit.xml", "report.html", "report.json", "tests/fails/main.log", "tests/mine/notes.txt"})
	equal(t, readDocument(t, dir).RunID, "today")
}

func TestEveryReleasedFieldIsStillWritten(t *testing.T) {
	dir := t.TempDir()
	replayReleasedRun(t, dir)

	today := fieldTypes(t, dir)
	released := fieldTypes(t, releasedReport)
	equal(t, released[".tests[].attempts[].exitCode"], "float64")
	for field, want := range released {
		if today[field] != want {
			t.Errorf("%s was written as %s, and is now %q", field, want, today[field])
		}
	}
}

// replayReleasedRun writes today's report of the recorded run.
func replayReleasedRun(t *testing.T, dir string) {
	t.Helper()
	writer, err := Open(Options{Dir: dir})
	must(t, err)
	var run result.Run
	for line := range strings.Lines(read(t, releasedEvents)) {
		var event result.Event
		must(t, json.Unmarshal([]byte(line), &event))
		writer.Event(event)
		if run.Started.IsZero() {
			run.Started = event.Time
		}
		run.Duration = event.Time.Sub(run.Started)
		if event.Kind == result.TaskEnded {
			run.Tasks = append(run.Tasks, *event.Result)
		}
	}

	// The event log lacks what the clean-up kept of a stage, and attachments and outputs.
	recorded := readDocument(t, releasedReport)
	for _, stage := range recorded.Stages {
		at := slices.IndexFunc(run.Tasks, func(task result.Task) bool { return task.Name == stage.Name })
		run.Tasks[at].Kept = stage.Kept
	}
	for _, test := range recorded.Tests {
		for _, attempt := range test.Attempts {
			for _, file := range attempt.Attachments {
				text := read(t, releasedReport, file)
				writer.Event(result.Event{Kind: result.Attachment, Task: test.Name, Try: attempt.Try, Source: path.Base(file), Text: text})
			}
			if attempt.Outputs != "" {
				outputs, err := writer.OutputsDir(test.Name, attempt.Try)
				must(t, err)
				must(t, os.CopyFS(outputs, os.DirFS(filepath.Join(releasedReport, attempt.Outputs))))
			}
		}
	}
	must(t, writer.Finish(run, Ending{RunID: "sample"}))
}

// fieldTypes maps each path in a folder's report.json, such as .tests[].name, to its type.
func fieldTypes(t *testing.T, dir string) map[string]string {
	t.Helper()
	var root any
	must(t, json.Unmarshal([]byte(read(t, dir, "report.json")), &root))
	types := map[string]string{}
	var visit func(at string, value any)
	visit = func(at string, value any) {
		types[at] = fmt.Sprintf("%T", value)
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				visit(at+"."+name, field)
			}
		case []any:
			for _, item := range value {
				visit(at+"[]", item)
			}
		}
	}
	visit("", root)
	return types
}
