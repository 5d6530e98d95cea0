package report

import (
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/verify/verify/pkg/result"
)

// attemptAt spends the given seconds scheduling, pulling, starting, running and finishing.
func attemptAt(second int, try result.Try, v result.Verdict, lengths ...int) result.Attempt {
	attempt := result.Attempt{Try: try, Verdict: v, Started: at(second)}
	for i, length := range lengths {
		phase := []result.Phase{result.Scheduling, result.Pulling, result.Starting, result.Running, result.Finishing}[i]
		if took := time.Duration(length) * time.Second; took > 0 {
			attempt.Spans = append(attempt.Spans, result.Span{Phase: phase, Started: attempt.Started.Add(attempt.Duration), Duration: took})
			attempt.Duration += took
		}
	}
	return attempt
}

func sampleRun() result.Run {
	passed := result.Verdict{Outcome: result.Passed}
	failed := result.Verdict{
		Outcome: result.Failed, ExitCode: new(1), LastLines: []string{"\x1b[31mFAIL\x1b[0m test_total", "1 failed, 1 passed"},
		Diagnosis: &result.Diagnosis{Code: "exit-code", State: result.Hopeless, Cause: `container "main" exited with code 1`},
	}
	unpulled := result.Verdict{Outcome: result.Error, Diagnosis: &result.Diagnosis{
		Code: "image-not-found", State: result.Hopeless, Cause: "the image registry.example/load:v3 does not exist",
		Evidence: []string{"manifest unknown"}, Fix: "Check the image's name and tag.",
	}}
	task := func(name string, role result.Role, v result.Verdict, attempts ...result.Attempt) result.Task {
		last := attempts[len(attempts)-1]
		return result.Task{
			Name: name, Role: role, Verdict: v, Attempts: attempts,
			Started: attempts[0].Started, Duration: last.Started.Add(last.Duration).Sub(attempts[0].Started),
		}
	}
	deploy := task("deploy shop", result.Support, passed, result.Attempt{Verdict: passed, Started: at(0), Duration: 12 * time.Second})
	deploy.Leftovers = []result.Leftover{{Resource: result.Resource{Kind: "Namespace", Name: "shop", Remove: "kubectl delete namespace shop"}, Cause: "timed out"}}
	checkout := task("checkout", result.Test, failed,
		attemptAt(12, result.Try{Shard: new(0)}, passed, 0, 0, 0, 20), attemptAt(12, result.Try{Shard: new(1)}, failed, 3, 8, 2, 30, 3))
	checkout.Origin = result.Origin{File: "verify.yaml", Line: 14}
	checkout.Shards = []result.Shard{{Outcome: result.Passed, Duration: 20 * time.Second}, {Index: 1, Outcome: result.Failed, Duration: 46 * time.Second}}
	login := task("login", result.Test, result.Verdict{Outcome: result.Passed, Flaky: true},
		attemptAt(22, result.Try{Attempt: 1}, failed, 0, 0, 0, 9), attemptAt(31, result.Try{Attempt: 2}, passed, 0, 0, 0, 8))
	login.Queued, login.Attempts[0].Retried = 10*time.Second, true
	return runOf(deploy, checkout, login, task("load", result.Test, unpulled, attemptAt(12, result.Try{}, unpulled, 0, 10)),
		result.Task{Name: "after load", Role: result.Test, Verdict: result.Verdict{
			Outcome: result.Skipped, Diagnosis: &result.Diagnosis{Code: "need-unmet", State: result.Hopeless, Cause: `needs "load", which did not pass`},
		}})
}

func recordSample(t *testing.T, dir string, run result.Run) {
	t.Helper()
	r := start(t, Options{Dir: dir}, run)
	for _, task := range run.Tasks[1:] {
		for _, attempt := range task.Attempts {
			for _, line := range append([]string{"collecting"}, attempt.LastLines...) {
				r.Event(result.Event{Kind: result.Log, Task: task.Name, Try: attempt.Try, Source: "main", Text: line})
			}
		}
	}
	r.Event(result.Event{Kind: result.Attachment, Task: "load", Source: "job.yaml", Text: "kind: Job\n"})
	r.Event(result.Event{Kind: result.Attachment, Task: "deploy shop", Source: result.ApplicationFolder + "shop.log", Text: "listening"})
	r.Event(result.Event{Kind: result.ApplicationLog, Source: "shop", Text: "listening"})
	cases := map[string]string{"unit #1.xml": `<testsuite name="cart"><testcase name="test_add" time="0.5"/>` +
		`<testcase name="test_total" time="2"><failure message="41 != 42" type="AssertionError">cart.py:7</failure></testcase></testsuite>`}
	addOutputs(t, r, "checkout", result.Try{Shard: new(1)}, cases)
	addOutputs(t, r, "login", result.Try{Attempt: 1}, cases)
	must(t, r.Finish(run, Ending{RunID: "k3x9"}))
}

// Set UPDATE_GOLDEN=1 to rewrite the files.
func TestStoredFormats(t *testing.T) {
	dir := t.TempDir()
	recordSample(t, dir, sampleRun())
	for _, name := range []string{"report.json", "junit.xml"} {
		if os.Getenv("UPDATE_GOLDEN") != "" {
			write(t, "testdata", map[string]string{name: read(t, dir, name)})
		}
		equal(t, read(t, dir, name), read(t, "testdata", name))
	}
	equal(t, filesIn(t, dir), []string{
		"application/shop.log", "junit.xml", "report.html", "report.json",
		"tests/checkout/shard-0/main.log", "tests/checkout/shard-1/main.log", "tests/checkout/shard-1/outputs/unit #1.xml",
		"tests/load/job.yaml", "tests/load/main.log",
		"tests/login/attempt-1/main.log", "tests/login/attempt-1/outputs/unit #1.xml", "tests/login/attempt-2/main.log",
	})
	equal(t, read(t, dir, "tests/load/job.yaml"), "kind: Job\n")
}

func TestPageExplainsAndLinks(t *testing.T) {
	dir := t.TempDir()
	recordSample(t, dir, sampleRun())
	text := read(t, dir, "report.html")
	contains(t, text, "Content-Security-Policy", "manifest unknown", "Check the image", "41 != 42", "kubectl delete namespace shop",
		"[shop] listening", `class="mark flaky"`, `class="queued" style="left:20.00%;width:16.67%"`, `class="other" style="left:0.00%;width:20.00%"`)
	lacks(t, text, "<script", "ZgotmplZ", "[31m", "://")
	links := regexp.MustCompile(`href="([^#"][^"]*)"`).FindAllStringSubmatch(text, -1)
	equal(t, len(links), 12)
	for _, link := range links {
		address, err := url.Parse(html.UnescapeString(link[1]))
		must(t, err)
		_, err = os.Stat(filepath.Join(dir, address.Path))
		must(t, err)
	}
}

func TestPageFoldsManyFailures(t *testing.T) {
	dir, run := t.TempDir(), runOf()
	for i := range 500 {
		run.Tasks = append(run.Tasks, ended(fmt.Sprint("t", i), result.Failed))
	}
	record(t, Options{Dir: dir}, run, Ending{})
	equal(t, strings.Count(read(t, dir, "report.html"), " open>"), mostUnfolded)
	equal(t, strings.Count(read(t, dir, "report.html"), `<a class="row"`), 500)
}

func TestHostileTextStaysTextAndInsideTheFolder(t *testing.T) {
	const hostile = "../../x\"'></script><img src=x onerror=alert(1)>]]>\x00\xff\uFFFE\x1b["
	parent, task := t.TempDir(), ended(hostile, result.Failed)
	resource := result.Resource{Kind: hostile, Name: hostile, Inspect: []string{hostile}, Remove: hostile}
	task.Diagnosis = &result.Diagnosis{Code: hostile, Cause: hostile, Evidence: []string{hostile}, Fix: hostile}
	task.Origin.File, task.LastLines, task.Losses = hostile, []string{hostile}, []string{hostile}
	task.Kept, task.Leftovers = []result.Resource{resource}, []result.Leftover{{Resource: resource, Cause: hostile}}
	dir := filepath.Join(parent, "a", "b", "out")
	r := start(t, Options{Dir: dir}, runOf(task))
	for _, kind := range []result.Kind{result.Log, result.ApplicationLog, result.Attachment} {
		for _, source := range []string{hostile, result.ApplicationFolder + hostile, outputsFolder, markerFile} {
			r.Event(result.Event{Kind: kind, Task: hostile, Source: source, Instance: hostile, Text: hostile})
		}
	}
	addOutputs(t, r, hostile, result.Try{}, map[string]string{"r.xml": strings.ReplaceAll(
		`<testsuite name="@"><testcase name="@"><failure message="@">@</failure></testcase></testsuite>`, "@", html.EscapeString(hostile))})
	must(t, r.Finish(runOf(task), Ending{RunID: hostile, Stopped: hostile}))

	equal(t, len(filesIn(t, parent)), len(filesIn(t, dir)))
	equal(t, len(junitCases(t, dir, "junit.xml")), 5)
	contains(t, junitCases(t, dir, "junit.xml")[0], "</script><img src=x onerror=alert(1)>]]>")
	text := read(t, dir, "report.html")
	contains(t, text, "&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;]]&gt;")
	lacks(t, text, "</script", "<img", "\x00", "\x1b", "\xff", `href="..`)
	equal(t, strings.Count(text, "<"), strings.Count(text, ">")-strings.Count(pageStyle, ">"))

	_, err := Open(Options{Dir: dir})
	must(t, err)
	equal(t, filesIn(t, parent), nil)
}
