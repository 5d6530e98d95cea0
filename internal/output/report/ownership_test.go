package report

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/verify/verify/pkg/result"
)

func symlink(t *testing.T, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	must(t, err)
}

func TestOpenRemovesAnEarlierRunAndNothingElse(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	t.Chdir(dir)
	write(t, ".", map[string]string{"tests/smoke/main.log": "mine", "application/app.go": "mine", "stages/notes": "mine"})
	write(t, elsewhere, map[string]string{"precious": "mine"})
	options, run := Options{Dir: ".", JUnit: "ci/out.xml"}, runOf(ended("smoke", result.Passed), ended("api", result.Passed))

	r := start(t, options, run)
	r.Event(logLine("smoke", "ours"))
	r.Event(logLine("api", "ours"))
	r.Event(result.Event{Kind: result.Attachment, Source: result.ApplicationFolder + "pods.yaml"})
	outputs := addOutputs(t, r, "smoke", result.Try{}, map[string]string{"locked/file": ""})
	symlink(t, elsewhere, filepath.Join(outputs, "link"))
	must(t, os.Chmod(filepath.Join(outputs, "locked"), 0o555))
	must(t, r.Finish(run, Ending{}))
	doc := readDocument(t, ".")
	equal(t, doc.Tests[0].Folder, "tests/smoke-2")
	equal(t, doc.Application, []string{"application-2/pods.yaml"})

	must(t, os.CopyFS("tests/baseline", os.DirFS("tests/api")))
	must(t, os.CopyFS(filepath.Join(elsewhere, "api"), os.DirFS("tests/api")))
	symlink(t, filepath.Join(elsewhere, "api"), "stages/api")
	_, err := Open(options)
	must(t, err)
	equal(t, filesIn(t, "."), []string{"application/app.go", "stages/api", "stages/notes", "tests/baseline/main.log", "tests/smoke/main.log"})
	equal(t, filesIn(t, elsewhere), []string{"api/main.log", "precious"})
	equal(t, read(t, "tests/smoke/main.log"), "mine")
}

func TestOpenRefusesWhatItCannotOrMayNotWrite(t *testing.T) {
	for name, c := range map[string]struct {
		options        Options
		existing, want string
	}{
		"the folder is a file":     {Options{Dir: "out"}, "out", "cannot write reports to out"},
		"below a file":             {Options{JUnit: "out/junit.xml"}, "out", "cannot write the report"},
		"the report is a folder":   {Options{JUnit: "out"}, "out/file", "it is a folder"},
		"written like a folder":    {Options{JUnit: "out/"}, "other", "it is a folder"},
		"both options are alike":   {Options{Dir: "out", JUnit: "out"}, "other", "it is a folder"},
		"two reports in one place": {Options{Dir: "out", JUnit: "./out/report.json"}, "other", "another report"},
		"a foreign JSON report":    {Options{Dir: "."}, "report.json", "did not write"},
		"a foreign page":           {Options{Dir: "."}, "report.html", "did not write"},
		"a slip of the hand":       {Options{JUnit: "verify.yaml"}, "verify.yaml", "did not write"},
		"tests is a file":          {Options{Dir: "."}, "tests", "in the way"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, ".", map[string]string{c.existing: "mine"})
			_, err := Open(c.options)
			if err == nil {
				t.Fatal("no error")
			}
			contains(t, err.Error(), c.want)
			equal(t, filesIn(t, "."), []string{c.existing})
			equal(t, read(t, c.existing), "mine")
		})
	}
}

func TestOpenLooksBehindNoLink(t *testing.T) {
	earlier := t.TempDir()
	record(t, Options{Dir: earlier}, runOf(ended("smoke", result.Passed)), Ending{})
	before := filesIn(t, earlier)
	for _, name := range []string{"tests", "junit.xml"} {
		dir := t.TempDir()
		symlink(t, filepath.Join(earlier, name), filepath.Join(dir, name))
		if _, err := Open(Options{Dir: dir}); err == nil {
			t.Errorf("a link at %s was accepted", name)
		}
		equal(t, filesIn(t, earlier), before)
	}
}

func TestARefusedRunLeavesNoOldPass(t *testing.T) {
	dir := t.TempDir()
	record(t, Options{Dir: dir}, runOf(ended("smoke", result.Passed)), Ending{})
	if _, err := Open(Options{Dir: dir, JUnit: t.TempDir()}); err == nil {
		t.Error("no error")
	}
	equal(t, filesIn(t, dir), nil)
}

func TestJUnitMayBeAnEmptyFileOrTheFoldersOwn(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"made-by-mktemp": ""})
	for _, name := range []string{"made-by-mktemp", "junit.xml"} {
		record(t, Options{Dir: dir, JUnit: filepath.Join(dir, name)}, runOf(ended("smoke", result.Passed)), Ending{})
		equal(t, junitCases(t, dir, name), []string{"verify|smoke|passed"})
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		if runtime.GOOS != "windows" {
			equal(t, info.Mode(), 0o644)
		}
	}
}

func TestFinishSparesAFileThatAppearedDuringTheRun(t *testing.T) {
	dir, run := t.TempDir(), runOf(ended("smoke", result.Passed))
	r := start(t, Options{Dir: dir}, run)
	write(t, dir, map[string]string{"junit.xml": "mine"})
	if r.Finish(run, Ending{}) == nil {
		t.Error("no error")
	}
	equal(t, read(t, dir, "junit.xml"), "mine")
	equal(t, readDocument(t, dir).Outcome, result.Error)
}

func TestWithoutAFolderOnlyOutputsAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	record(t, Options{}, runOf(ended("smoke", result.Passed)), Ending{})
	entries, err := os.ReadDir(".")
	must(t, err)
	equal(t, len(entries), 0)

	write(t, ".", map[string]string{"verify-outputs/mine/file": ""})
	round := func(task string, try result.Try, file string) {
		addOutputs(t, start(t, Options{}, runOf(ended(task, result.Passed))), task, try, map[string]string{file: ""})
	}
	round("a b", result.Try{}, "replaced")
	round("a/b", result.Try{}, "of-a-namesake")
	round("a b", result.Try{Shard: new(0), Repeat: 2, Attempt: 3}, "new")
	round("mine", result.Try{}, "replaced")
	round("mine", result.Try{}, "beside")
	equal(t, filesIn(t, "verify-outputs"), []string{"a-b/shard-0/repeat-2/attempt-3/new", "a-b-2/of-a-namesake", "mine/file", "mine-2/beside"})
}

func TestEarlierOutputsOfATestThatNeverStartsAreRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	first := start(t, Options{}, runOf(ended("skipped", result.Passed), ended("unselected", result.Passed)))
	addOutputs(t, first, "skipped", result.Try{}, map[string]string{"junit.xml": "green"})
	addOutputs(t, first, "unselected", result.Try{}, map[string]string{"junit.xml": "green"})
	start(t, Options{}, runOf(result.Task{Name: "skipped", Role: result.Test}))
	equal(t, filesIn(t, DefaultOutputs), []string{"unselected/junit.xml"})
}
