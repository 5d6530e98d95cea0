package report

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/testkit/proptest"
	"github.com/verify/verify/pkg/result"
)

func TestOutcomes(t *testing.T) {
	pass := ended("a", result.Passed)
	changed := func(outcome result.Outcome, change func(*result.Task)) result.Task {
		task := ended("b", outcome)
		change(&task)
		return task
	}
	failFast := func(task *result.Task) { task.Diagnosis = &result.Diagnosis{Code: "fail-fast"} }
	stage := func(task *result.Task) { task.Role = result.Support }
	for name, c := range map[string]struct {
		run     result.Run
		ending  Ending
		outcome result.Outcome
		cases   []string
	}{
		"a pass":    {runOf(pass, changed(result.Passed, stage)), Ending{}, result.Passed, []string{"verify|a|passed"}},
		"cancelled": {runOf(ended("a", result.Cancelled)), Ending{}, result.Error, []string{"verify|a|error"}},
		"fail fast": {
			runOf(ended("a", result.Failed), changed(result.Cancelled, failFast)),
			Ending{},
			result.Failed,
			[]string{"verify|a|failed", "verify|b|skipped"},
		},
		"a stage fails": {
			runOf(ended("a", result.Skipped), changed(result.Failed, stage)),
			Ending{},
			result.Error,
			[]string{"verify|a|skipped", "verify.run|b|error"},
		},
		"outputs lost": {
			runOf(changed(result.Passed, func(task *result.Task) { task.Losses = []string{"gone"} })),
			Ending{},
			result.Error,
			[]string{"verify|b|passed", "verify.run|b: outputs|error"},
		},
		"stopped late":  {runOf(pass), Ending{Stopped: "signal 2"}, result.Cancelled, []string{"verify|a|passed", "verify.run|run|error"}},
		"never started": {result.Run{}, Ending{Err: errors.New("")}, result.Error, []string{"verify.run|start|error"}},
		"no tests":      {runOf(), Ending{}, result.Error, []string{"verify.run|run|error"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			record(t, Options{Dir: dir}, c.run, c.ending)
			doc := readDocument(t, dir)
			equal(t, doc.Outcome, c.outcome)
			equal(t, doc.Tests != nil && doc.Stages != nil, true)
			equal(t, junitCases(t, dir, "junit.xml"), c.cases)
			contains(t, read(t, dir, "report.html"), "<title>verify: "+string(c.outcome))
		})
	}
}

func TestJUnitIsGreenExactlyIfTheRunPassed(t *testing.T) {
	outcomes := []result.Outcome{result.Passed, result.Passed, result.Failed, result.Error, result.Skipped, result.Cancelled, ""}
	tasks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) result.Task {
		task := ended("t", rapid.SampledFrom(outcomes).Draw(t, "outcome"))
		task.Role = rapid.SampledFrom([]result.Role{result.Test, result.Goal, result.Support}).Draw(t, "role")
		task.Started = rapid.SampledFrom([]time.Time{at(0), {}}).Draw(t, "started")
		task.Diagnosis = rapid.SampledFrom([]*result.Diagnosis{nil, {Code: "fail-fast"}}).Draw(t, "diagnosis")
		task.Leftovers = rapid.SampledFrom([][]result.Leftover{nil, nil, {{}}}).Draw(t, "leftovers")
		return task
	}), 0, 3)
	proptest.Check(t, func(t *rapid.T) {
		run, stopped := runOf(tasks.Draw(t, "tasks")...), rapid.SampledFrom([]string{"", "", "signal 2"}).Draw(t, "stopped")
		r, err := Open(Options{})
		if err != nil {
			t.Fatal(err)
		}
		doc := r.document(run, Ending{Stopped: stopped}, nil)
		root, passed := junitOf(doc), run.Outcome() == result.Passed && stopped == ""
		if green := root.Failures+root.Errors == 0; green != passed || (doc.Outcome == result.Passed) != passed {
			t.Fatalf("passed: %t, green: %t, outcome: %s", passed, green, doc.Outcome)
		}
	})
}
