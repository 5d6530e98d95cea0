package ci

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/testkit/proptest"
	"github.com/verify/verify/pkg/result"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDetect(t *testing.T) {
	for setting, want := range map[string]Host{"GITHUB_ACTIONS=true": GitHub, "GITLAB_CI=true": GitLab, "GITHUB_ACTIONS=false": None, "CI=true": None} {
		name, value, _ := strings.Cut(setting, "=")
		equal(t, Detect(func(asked string) string { return map[string]string{name: value}[asked] }), want)
	}
}

func TestDefuseLeavesOrdinaryLinesAlone(t *testing.T) {
	for _, line := range []string{"", "[smoke] std::vector ::1", "::1 localhost", "[t] ::error::x", "## Title [link]", "a[#1] ###", "naïve \xff\n"} {
		equal(t, Defuse(line), line)
		equal(t, testing.AllocsPerRun(10, func() { Defuse(strings.TrimSuffix(line, "\n")) }), 0)
	}
}

func TestDefuse(t *testing.T) {
	for line, want := range map[string]string{
		"::error::x":                         `\::error::x`,
		" \t\u00a0::stop-commands::x":        " \t\u00a0\\::stop-commands::x",
		"\u200b:\u200b:error::x":             "\u200b\\:\u200b:error::x",
		"a\r::add-mask::x\n::group::":        "a\r\\::add-mask::x\n\\::group::",
		"[t] ###[error]x ##[group]":          `[t] ###\[error]x ##\[group]`,
		"[t] ##VSO[task.complete]":           `[t] ##\VSO[task.complete]`,
		"[t] ##teamcity[buildStatus text=x]": `[t] ##\teamcity[buildStatus text=x]`,
	} {
		equal(t, Defuse(line), want)
	}
}

func TestNoCommandSurvivesDefuse(t *testing.T) {
	command := regexp.MustCompile(`(^|[\r\n])\s*::[^\r\n]*::|##(vso|teamcity)?\[`)
	proptest.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`(::|:|##|#|\[|vso|teamcity|x| |\r|\n|\x{200b}){0,12}`).Draw(t, "line")
		got := Defuse(line)
		if command.MatchString(strings.ReplaceAll(got, "\u200b", "")) || strings.ReplaceAll(got, `\`, "") != line || Defuse(got) != got {
			t.Fatalf("%q became %q", line, got)
		}
	})
}

func TestSections(t *testing.T) {
	at := time.Unix(1700000000, 0)
	equal(t, SectionStart("smoke", "Smoke\r\n\x1b[0Ktest", true, at), "\x1b[0Ksection_start:1700000000:smoke[collapsed=true]\r\x1b[0KSmoke  test\n")
	equal(t, SectionStart("smoke", "Smoke", false, at), "\x1b[0Ksection_start:1700000000:smoke\r\x1b[0KSmoke\n")
	equal(t, SectionEnd("smoke", at), "\x1b[0Ksection_end:1700000000:smoke\r\x1b[0K\n")
	allowed, seen := regexp.MustCompile(`^[\w.-]+$`), map[string]bool{}
	for _, id := range []string{"", "a b", "a/b", "a_b", "é[collapsed=true]\r"} {
		name := sectionName(id)
		if !allowed.MatchString(name) || seen[name] {
			t.Errorf("%q became %q", id, name)
		}
		seen[name] = true
	}
}

// enterWorkspace changes to its folder "sub", which holds verify.yaml.
func enterWorkspace(t *testing.T) string {
	t.Helper()
	workspace := t.TempDir()
	sub := filepath.Join(workspace, "sub")
	if err := errors.Join(os.Mkdir(sub, 0o755), os.WriteFile(filepath.Join(sub, "verify.yaml"), nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(sub)
	return workspace
}

func testWith(name string, v result.Verdict) result.Task {
	return result.Task{Name: name, Role: result.Test, Verdict: v, Origin: result.Origin{File: "verify.yaml", Line: 7}, Started: time.Unix(1, 0), Duration: time.Second}
}

func TestAnnotations(t *testing.T) {
	workspace := enterWorkspace(t)
	failed := result.Verdict{Outcome: result.Failed, Diagnosis: &result.Diagnosis{Cause: "100%0A", Evidence: []string{"::error::x"}, Fix: "Mend it."}}
	flaky := testWith("flaky", result.Verdict{Outcome: result.Passed, Flaky: true})
	flaky.Attempts = []result.Attempt{{Try: result.Try{Attempt: 1}, Verdict: result.Verdict{Outcome: result.Error}, Retried: true}}
	run := result.Run{Tasks: []result.Task{
		flaky, testWith("a,line=1::\nb", failed), testWith("fine", result.Verdict{Outcome: result.Passed}),
		testWith("skipped", result.Verdict{Outcome: result.Skipped}), testWith("lossy", result.Verdict{Outcome: result.Passed, Losses: []string{"gone"}}),
	}}
	equal(t, Annotations(run, workspace), `::error file=sub/verify.yaml,line=7,title=a%2Cline=1%3A%3A b%3A failed::100%250A%0A\::error::x%0AFix: Mend it.
::error file=sub/verify.yaml,line=7,title=lossy%3A outputs lost::gone
::warning file=sub/verify.yaml,line=7,title=flaky%3A flaky::passed after an attempt that did not (attempt 1: error)
`)
}

func TestOnlyAFileInTheWorkspaceIsNamed(t *testing.T) {
	enterWorkspace(t)
	other := t.TempDir()
	for _, file := range []string{"", "-", "https://example.com/verify.yaml", "verify.yaml"} {
		task := testWith("t", result.Verdict{Outcome: result.Error})
		task.Origin.File = file
		equal(t, Annotations(result.Run{Tasks: []result.Task{task}}, other), "::error title=t%3A error::error\n")
	}
}

func TestProblemAnnotations(t *testing.T) {
	workspace, file := enterWorkspace(t), &textfile.File{Name: "verify.yaml"}
	problems := textfile.Problems{
		textfile.Pos{File: file, Line: 2, Column: 3}.Errorf("unknown field"),
		fmt.Errorf("profile: %w", textfile.Pos{File: file, Line: 4, Column: 5}.Errorf("two\nlines")),
		errors.New("nowhere"),
	}
	equal(t, ProblemAnnotations(errors.Join(fmt.Errorf("loading: %w", problems), errors.New("other")), workspace, strings.Clone),
		`::error file=sub/verify.yaml,line=2,col=3,title=invalid configuration::unknown field
::error file=sub/verify.yaml,line=4,col=5,title=invalid configuration::two%0Alines
::error title=invalid configuration::nowhere
`)
	equal(t, ProblemAnnotations(errors.New("other"), workspace, strings.Clone), "")
	equal(t, ProblemAnnotations(nil, workspace, strings.Clone), "")
}

func summaries(t *testing.T, times int, stopped bool, tasks ...result.Task) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "summary.md")
	for range times {
		if err := AppendSummary(path, result.Run{Tasks: tasks, Duration: time.Minute}, stopped); err != nil {
			t.Fatal(err)
		}
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestSummaryQuotesEverything(t *testing.T) {
	got := summaries(t, 1, false, testWith("fine", result.Verdict{Outcome: result.Passed}), testWith("a|'b\n<img>", result.Verdict{}), testWith("`x` @me", result.Verdict{
		Outcome: result.Failed, LastLines: []string{"```", "\x1b[31m# not a heading"},
		Diagnosis: &result.Diagnosis{Code: "exit-code", Cause: "[a](b)\n\n# c", Fix: "Mend it."},
	}))
	equal(t, got, "\n## verify: failed\n\n1 passed, 1 failed in 1m0s\n\n"+
		"### `` `x` @me ``: failed\n\n**Cause:** `[a](b)  # c`\n\n**Fix:** `Mend it.`\n\n**Last lines:**\n\n````text\n```\n# not a heading\n````\n\n"+
		"| Outcome | Name | Time | Note |\n|---|---|--:|---|\n"+
		"|  | `a¦'b <img>` | 1.0s |  |\n| failed | `` `x` @me `` | 1.0s | `exit-code` |\n| passed | `fine` | 1.0s |  |\n")
}

func TestAStoppedRunIsNoPass(t *testing.T) {
	if got := summaries(t, 1, true, testWith("t", result.Verdict{Outcome: result.Passed})); !strings.HasPrefix(got, "\n## verify: stopped\n") {
		t.Error(got)
	}
}

func TestHugeRunsStayWithinGitHubsLimits(t *testing.T) {
	long, tasks := strings.Repeat("x", 5000), make([]result.Task, 1000)
	for i := range tasks {
		tasks[i] = testWith(long, result.Verdict{Outcome: result.Failed, LastLines: []string{long}, Diagnosis: &result.Diagnosis{Cause: long}})
	}
	got := summaries(t, 7, false, tasks...)
	if len(got) >= fileLimit || !strings.Contains(got, "more rows are left out") {
		t.Errorf("%d bytes", len(got))
	}
	equal(t, strings.Count(got, "## verify: failed"), 7)
	equal(t, strings.Count(Annotations(result.Run{Tasks: tasks}, ""), "\n"), mostAnnotations)
}

func TestAnUnwritableSummaryIsAnError(t *testing.T) {
	if AppendSummary(t.TempDir(), result.Run{}, false) == nil {
		t.Error("no error")
	}
}
