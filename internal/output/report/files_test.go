package report

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/verify/verify/pkg/result"
)

func TestPiecesOfLinesAreJoinedPerSource(t *testing.T) {
	dir, run := t.TempDir(), runOf(ended("smoke", result.Failed))
	r := start(t, Options{Dir: dir}, run)
	for _, e := range []result.Event{
		{Source: "test/app", Text: "hel", Partial: true},
		{Source: "test/app", Instance: "1", Text: "between"},
		{Source: "test/app", Text: "lo"},
		{Source: "test-app", Text: "namesake"},
	} {
		e.Kind, e.Task = result.Log, "smoke"
		r.Event(e)
	}
	r.Event(result.Event{Kind: result.AttemptEnded, Task: "smoke", Ended: &run.Tasks[0].Attempts[0]})
	equal(t, read(t, dir, "tests/smoke/test-app.log"), "hello\n")
	equal(t, read(t, dir, "tests/smoke/test-app.1.log"), "between\n")
	equal(t, read(t, dir, "tests/smoke/test-app-2.log"), "namesake\n")
	equal(t, len(r.store.open), 0)
	must(t, r.Finish(run, Ending{}))
	contains(t, read(t, dir, "junit.xml"), "[test/app] hello\n[test/app#1] between\n")
}

func TestManyTestsShareFewOpenFiles(t *testing.T) {
	dir, run := t.TempDir(), runOf()
	for i := range 3 * mostOpenFiles {
		run.Tasks = append(run.Tasks, ended(fmt.Sprint("t", i), result.Passed))
	}
	r := start(t, Options{Dir: dir}, run)
	for _, line := range []string{"one", "two"} {
		var printing sync.WaitGroup
		for _, task := range run.Tasks {
			printing.Go(func() { r.Event(logLine(task.Name, task.Name+line)) })
		}
		printing.Wait()
		equal(t, len(r.store.open), mostOpenFiles)
	}
	must(t, r.Finish(run, Ending{}))
	for _, task := range run.Tasks {
		equal(t, read(t, dir, "tests", task.Name, "main.log"), task.Name+"one\n"+task.Name+"two\n")
	}
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryDoesNotGrowWithTheOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	run, line := runOf(), strings.Repeat("x", 900)
	for i := range 5000 {
		run.Tasks = append(run.Tasks, ended(fmt.Sprint("t", i), result.Passed))
	}
	run.Tasks = append(run.Tasks, ended("last", result.Failed))
	before := heap()
	r := start(t, Options{JUnit: "junit.xml"}, run)
	for _, task := range run.Tasks {
		for range 45 {
			r.Event(logLine(task.Name, line))
			r.Event(result.Event{Kind: result.ApplicationLog, Text: line, Partial: true})
		}
		r.Event(logLine(task.Name, "the end of "+task.Name))
		r.Event(result.Event{Kind: result.AttemptEnded, Task: task.Name, Ended: &task.Attempts[0]})
	}
	if grown := heap() - before; grown > 12<<20 {
		t.Errorf("200 MB of output took %d bytes", grown)
	}
	must(t, r.Finish(run, Ending{}))
	equal(t, filesIn(t, "."), []string{"junit.xml"})
	contains(t, read(t, "junit.xml"), "the end of t0\n", "the end of last\n", "[earlier lines are left out]")
}

func TestAFailedWriteIsNoPass(t *testing.T) {
	dir, run := t.TempDir(), runOf(ended("broken", result.Passed), ended("fine", result.Passed))
	r := start(t, Options{Dir: dir}, run)
	must(t, os.Mkdir(filepath.Join(dir, "tests/broken/main.log"), folderMode))
	for _, task := range []string{"broken", "broken", "fine"} {
		r.Event(logLine(task, "hello"))
	}
	contains(t, fmt.Sprint(r.Finish(run, Ending{})), "cannot keep the logs", "main.log")
	equal(t, read(t, dir, "tests/fine/main.log"), "hello\n")
	equal(t, readDocument(t, dir).Outcome, result.Error)
	equal(t, junitCases(t, dir, "junit.xml"), []string{"verify|broken|passed", "verify|fine|passed", "verify.run|reports|error"})
}
