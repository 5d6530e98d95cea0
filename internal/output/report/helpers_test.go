package report

import (
	"encoding/json"
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/verify/verify/pkg/result"
)

func at(second int) time.Time { return time.Date(2026, 3, 4, 5, 6, second, 0, time.UTC) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, shortenFront(text, 3000))
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, shortenFront(text, 3000))
		}
	}
}

func read(t *testing.T, parts ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(parts...))
	must(t, err)
	return string(content)
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		must(t, makeFolders(filepath.Dir(filepath.Join(dir, name))))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), fileMode))
	}
}

// filesIn lists everything but folders and markers.
func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != markerFile {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// ended is a test that made one attempt.
func ended(name string, outcome result.Outcome) result.Task {
	v := result.Verdict{Outcome: outcome}
	return result.Task{
		Name: name, Role: result.Test, Verdict: v, Started: at(0), Duration: time.Second,
		Attempts: []result.Attempt{{Verdict: v, Started: at(0), Duration: time.Second}},
	}
}

func runOf(tasks ...result.Task) result.Run {
	return result.Run{Tasks: tasks, Started: at(0), Duration: time.Minute}
}

func start(t *testing.T, options Options, run result.Run) *Writer {
	t.Helper()
	r, err := Open(options)
	must(t, err)
	var planned []result.Planned
	for _, task := range run.Tasks {
		planned = append(planned, result.Planned{Name: task.Name, Role: task.Role})
	}
	r.Event(result.Event{Kind: result.RunStarted, Planned: planned})
	for _, task := range run.Tasks {
		if !task.Started.IsZero() {
			r.Event(result.Event{Kind: result.TaskStarted, Task: task.Name})
		}
	}
	return r
}

func logLine(task, text string) result.Event {
	return result.Event{Kind: result.Log, Task: task, Source: "main", Text: text}
}

// record makes a whole run, in which every test prints a line.
func record(t *testing.T, options Options, run result.Run, ending Ending) {
	t.Helper()
	r := start(t, options, run)
	for _, task := range run.Tasks {
		r.Event(logLine(task.Name, "hello"))
	}
	must(t, r.Finish(run, ending))
}

func addOutputs(t *testing.T, r *Writer, task string, try result.Try, files map[string]string) string {
	t.Helper()
	dir, err := r.OutputsDir(task, try)
	must(t, err)
	write(t, dir, files)
	return dir
}

func readDocument(t *testing.T, dir string) (doc document) {
	t.Helper()
	must(t, json.Unmarshal([]byte(read(t, dir, "report.json")), &doc))
	return doc
}

// junitCases describes each case as "suite|name|kind", and checks the counts.
func junitCases(t *testing.T, parts ...string) (cases []string) {
	t.Helper()
	type counts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Skipped  int `xml:"skipped,attr"`
	}
	var root struct {
		counts
		Suites []struct {
			counts
			Name  string        `xml:"name,attr"`
			Cases []foreignCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	must(t, xml.Unmarshal([]byte(read(t, parts...)), &root))
	var all result.CaseCounts
	for _, suite := range root.Suites {
		var own result.CaseCounts
		for _, c := range suite.Cases {
			outcome, _ := c.outcome()
			own.Count(outcome)
			cases = append(cases, suite.Name+"|"+c.Name+"|"+string(outcome))
		}
		equal(t, suite.counts, counts{own.Total, own.Failed, own.Errors, own.Skipped})
		all = all.Plus(own)
	}
	equal(t, root.counts, counts{all.Total, all.Failed, all.Errors, all.Skipped})
	return cases
}
