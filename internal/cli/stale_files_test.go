//go:build linux

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// folder is a project in which the real command is run.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T, config string) folder {
	t.Parallel()
	f := folder{t, t.TempDir()}
	f.write("verify.yaml", "apiVersion: verify/v1\n"+config)
	return f
}

func (f folder) write(name, content string) {
	check(f.T, os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600))
}

// read is empty for a file that is not there.
func (f folder) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(content)
}

func (f folder) shell(script string) (code int, output string) {
	cmd := exec.CommandContext(f.Context(), "sh", "-c", script)
	cmd.Dir = f.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.dir, "GORACE=atexit_sleep_ms=0"}
	out, _ := cmd.CombinedOutput() // the code tells
	return cmd.ProcessState.ExitCode(), string(out)
}

func (f folder) wantExit(want int, script string) {
	f.Helper()
	if code, output := f.shell(script); code != want {
		f.Fatalf("%s: exit %d, want %d:\n%s", script, code, want, output)
	}
}

// green names the files that say that the run passed.
func (f folder) green() []string {
	var names []string
	for name, sign := range map[string]string{
		"out/report.json": `(?m)^  "outcome": "passed"`,
		"out/report.html": `<title>[^<]*: passed`,
		"out/junit.xml":   `<testsuites [^>]*failures="0" errors="0"`,
		"own.xml":         `<testsuites [^>]*failures="0" errors="0"`,
		"events.json":     `"run-ended".*"passed"`,
		"summary.md":      `verify: passed`,
	} {
		if regexp.MustCompile(sign).MatchString(f.read(name)) {
			names = append(names, name)
		}
	}
	return names
}

const (
	passingTest = "verify: [{name: check, host: {command: ['true']}}]"
	withFiles   = "verify --report-dir out --junit own.xml --event-log-file events.json"
	inGitHub    = "rm -f summary.md; GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md "
)

// The limit on a file's size stands in for a disk that has room for some of the files.
func TestNoFileIsGreenIfOneCannotBeWritten(t *testing.T) {
	f := newFolder(t, passingTest)
	f.wantExit(0, inGitHub+withFiles)
	if green := f.green(); len(green) != 6 {
		t.Fatalf("of a run that passed, only %v are green", green)
	}
	for _, blocks := range []int{0, 1, 2, 3, 4, 6} {
		f.wantExit(0, withFiles)
		f.wantExit(3, fmt.Sprintf("ulimit -f %d; %s", blocks, inGitHub+withFiles))
		if green := f.green(); len(green) > 0 {
			t.Errorf("with room for %d blocks a file, %v are green", blocks, green)
		}
		if events := f.read("events.json"); events != "" && !strings.HasSuffix(events, "\n") {
			t.Errorf("with room for %d blocks a file, the events end in the middle of a line", blocks)
		}
	}
	if report := f.read("out/report.json"); !strings.Contains(report, "report.html: file too large") {
		t.Errorf("the report that fits does not name the one that does not:\n%s", report)
	}
	f.wantExit(0, "verify --rerun-failed")
}

func TestNoFileIsGreenAfterAnyOtherFailure(t *testing.T) {
	f := newFolder(t, passingTest)
	for _, c := range []struct {
		more string
		code int
		// unused is a file that the second run is not told of.
		unused string
	}{
		{more: "--event-log-file /dev/full", code: 3, unused: "events.json"},
		{more: "--event-log-file absent/events.json", code: 2, unused: "events.json"},
		{more: "--junit verify.yaml", code: 2, unused: "own.xml"},
		{more: "--mistyped", code: 2},
		{more: ">/dev/full", code: 3},
	} {
		f.wantExit(0, withFiles)
		f.wantExit(c.code, "rm -f "+c.unused+"; "+inGitHub+withFiles+" "+c.more)
		if green := f.green(); len(green) > 0 {
			t.Errorf("after %s, %v are green", c.more, green)
		}
	}
}

func TestAnOlderLastRunDoesNotOutliveOneThatCannotBeNoted(t *testing.T) {
	f := newFolder(t, "verify: [{name: a, host: {command: [test, -e, a]}}, {name: b, host: {command: [test, '!', -e, a]}}]")
	f.wantExit(1, "verify")
	f.wantExit(1, "touch a; ulimit -f 0; verify")
	f.wantExit(2, "verify --rerun-failed")
}

func TestABuildThatDoesNotEndLeavesNoEarlierBuilds(t *testing.T) {
	const build = "verify build --push=false --file-output builds.json"
	f := newFolder(t, "build: {artifacts: [{image: app, custom: {buildCommand: '. ./build.sh'}}]}")
	for _, c := range []struct{ name, builder, more string }{
		{name: "a failed build", builder: "exit 1"},
		{name: "a killed build", builder: "kill -9 $PPID"},
		{name: "a missing config", more: " -f absent.yaml"},
		{name: "a mistyped flag", more: " --mistyped"},
	} {
		f.write("build.sh", c.builder)
		f.write("builds.json", `{"builds":[{"imageName":"app","tag":"app:older"}]}`)
		if code, output := f.shell(build + c.more); code == 0 || f.read("builds.json") != "" {
			t.Errorf("%s: exit %d, and the file holds %q:\n%s", c.name, code, f.read("builds.json"), output)
		}
	}
	f.write("builds.json", "someone's notes")
	f.wantExit(2, build+" --mistyped")
	if f.read("builds.json") != "someone's notes" {
		t.Error("a file that holds no builds was removed")
	}
}
