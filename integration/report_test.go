//go:build integration

package integration

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/verify/verify/pkg/result"
)

type storedReport struct {
	SchemaVersion int
	Outcome       string
	Tests         []struct {
		Name, Outcome string
		Flaky         bool
		Diagnosis     result.Diagnosis
		Shards        []struct{ Outcome string }
		Attempts      []struct{ Spans []result.Span }
	}
}

func (p *project) report() storedReport { return p.reportIn("out") }

func (p *project) reportIn(dir string) (report storedReport) {
	p.Helper()
	p.check(json.Unmarshal([]byte(p.read(dir+"/report.json")), &report))
	return report
}

// junit gives the counts of tests, failures, errors and skips.
func (p *project) junit(file string) string {
	p.Helper()
	var all struct {
		Cases []struct {
			Failure *struct{} `xml:"failure"`
			Error   *struct{} `xml:"error"`
			Skipped *struct{} `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	p.check(xml.Unmarshal([]byte(p.read(file)), &all))
	counts := [4]int{len(all.Cases)}
	for _, c := range all.Cases {
		for i, mark := range []*struct{}{c.Failure, c.Error, c.Skipped} {
			if mark != nil {
				counts[i+1]++
			}
		}
	}
	return fmt.Sprint(counts)
}

func TestReports(t *testing.T) {
	p := newProject(t)
	p.write("web.yaml", web("hello", ""))
	p.tests(entry("good", "echo fine") + entry("bad", "seq 100; exit 7") + entry("later", "true", "needs: [bad]") +
		"- {name: pull, container: {image: 'busybox:nope'}}\nmanifests: {rawYaml: [web.yaml]}")
	p.run(1, "run", "--report-dir=out", "--junit=alone/junit.xml")
	report := p.report()
	var got []string
	for _, test := range report.Tests {
		got = append(got, fmt.Sprint(test.Name, " ", test.Outcome, " ", test.Diagnosis.Code))
	}
	if text := fmt.Sprint(report.SchemaVersion, report.Outcome, got); text != "1failed[good passed  bad failed exit-code later skipped need-unmet pull error image-not-found]" {
		t.Errorf("got %s", text)
	}
	p.wantMatches(fmt.Sprint(report.Tests[0].Attempts[0].Spans), "scheduling.*running.*finishing")
	if a, b := p.junit("out/junit.xml"), p.junit("alone/junit.xml"); a != "[4 1 1 1]" || a != b {
		t.Errorf("JUnit counts %s and %s", a, b)
	}
	p.wantMatches(p.read("out/tests/bad/bad.log"), `^1\n(?s:.*)\n100\n$`)
	p.wantMatches(p.read("out/tests/bad/job.yaml")+p.read("out/tests/bad/pods.yaml"), "kind: Job", "exitCode: 7")
	p.wantMatches(p.read("out/tests/pull/events.yaml"), "reason: Pulling")
	p.wantMatches(p.read("out/report.html"), `(?s)no such tag.*good`)
	if logs := must(filepath.Glob(p.dir + "/out/application/web-*.log")); len(logs) != 1 {
		t.Errorf("the application's logs are %v", logs)
	}

	p.write("verify.yaml", "broken")
	p.run(2, "--report-dir=out")
	if report := p.report(); report.Outcome != "error" || len(report.Tests) > 0 {
		t.Errorf("a broken config leaves %+v", report)
	}
}

func TestReportsAfterASignal(t *testing.T) {
	p := newProject(t)
	p.script("echo begun; sleep 600")
	p.run(2, "--report-dir=verify.yaml/out").says("cannot write reports").never("created")
	p.start("--report-dir=out").awaits("begun").signal(syscall.SIGTERM).finishes(143)
	if report := p.report(); report.Outcome != "cancelled" || report.Tests[0].Outcome != "cancelled" || p.junit("out/junit.xml") != "[2 0 2 0]" {
		t.Errorf("got %+v and %s", report, p.junit("out/junit.xml"))
	}
	p.wantFiles(map[string]string{"out/tests/check/check.log": "begun\n"})
}

func TestJSONOutputAndTheChoiceOfLogs(t *testing.T) {
	p := newProject(t)
	p.tests(entry("good", "echo fine") + entry("bad", "seq 5000"+drain+"exit 1"))
	var kinds strings.Builder
	for line := range strings.Lines(p.run(1, "--output=json").says("1 passed, 1 failed").stdout.String()) {
		var event result.Event
		if p.check(json.Unmarshal([]byte(line), &event)); event.Task != "bad" {
			fmt.Fprint(&kinds, event.Kind, ":", event.Text, event.Outcome, " ")
		}
	}
	p.wantMatches(kinds.String(), "run-started: task-started:.* log:fine .*task-ended: .*run-ended:failed $")
	if lines := p.run(1, "--logs=failed").prints("good").linesOf("bad"); len(lines) != 5000 || lines[4999] != "5000" {
		t.Errorf("got %d lines", len(lines))
	}
	p.run(1, "--logs=none", "--report-dir=out").prints("good").prints("bad")
	p.wantFiles(map[string]string{"out/tests/good/good.log": "fine\n"})
}

func TestNamesAndOutputStayTextInCI(t *testing.T) {
	p := newProject(t)
	p.tests(entry(`"::stop-commands::../../<b>x|y"`,
		`printf 'a\r::set-output name=a::b\n##[add-mask]x\n\033[0Ksection_end:1:verify_run\r\033[0K</pre><script>]]>\n'; exit 1`))
	commands := regexp.MustCompile(`(?m)(^|\r)\s*::\S+|##\[|\x1b\[0Ksection_\w+`)
	p.env = []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + p.dir, "GITHUB_STEP_SUMMARY=" + p.dir + "/summary.md"}
	for _, output := range []string{"text", "json"} {
		run := p.run(1, "--report-dir=out", "--output", output).says("(?m)^::error file=verify.yaml,line=6,")
		if found := commands.FindAllString(run.all(), -1); len(found) != 1 {
			t.Errorf("GitHub would obey %q", found)
		}
	}
	p.wantMatches(p.read("summary.md"), "1 failed")
	if strings.Contains(p.read("out/report.html"), "<script") || p.junit("out/junit.xml") != "[1 1 0 0]" || len(must(os.ReadDir(p.dir+"/out/tests"))) != 1 {
		t.Error("the reports were not left whole")
	}
	p.env = []string{"GITLAB_CI=true"}
	if found := commands.FindAllString(p.run(1).all(), -1); len(found) != 4 {
		t.Errorf("GitLab would obey %q, not just two sections", found)
	}
}

func TestMuchOutputTakesLittleMemory(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.env = []string{"PATH=" + os.Getenv("PATH"), "TOKEN=hunter22"}
	// In bursts, since the node drops what it rotates before it is read.
	const bursts = `for i in $(seq 50); do yes $(printf %0999d 0) | head -c 4000000; sleep 0.2; done; exit 1`
	p.tests(entry("pod", bursts, "secretEnv: [TOKEN]") + `- {name: line, host: {command: [sh, -c, 'head -c 200000000 /dev/zero | tr "\0" x; exit 1']}}`)
	for test, logs := range map[string]string{"pod": "all", "line": "failed"} {
		run := p.command(test, "--report-dir=out", "--logs", logs)
		run.cmd.Stdout = io.Discard
		run.launch()
		peak := 0
		p.await("the run to end", func() bool { peak = max(peak, run.status("VmHWM")); return run.hasEnded() })
		run.finishes(1)
		logged := must(os.Stat(fmt.Sprintf("%s/out/tests/%s/%[2]s.log", p.dir, test))).Size()
		t.Logf("%s: %d MB logged in %d MB of memory", test, logged/1e6, peak*1024/1e6)
		if peak == 0 || peak*1024 > 100e6 || logged < 200e6 && !strings.Contains(run.all(), "missing lines") {
			t.Errorf("%s: %d bytes logged in %d KiB of memory", test, logged, peak)
		}
	}
}
