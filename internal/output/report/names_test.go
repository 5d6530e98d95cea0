package report

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/verify/verify/internal/testkit/proptest"
	"github.com/verify/verify/pkg/result"
)

func TestSlug(t *testing.T) {
	for text, want := range map[string]string{
		"smoke": "smoke", "API v1.2 / login": "api-v1.2-login", "../../x": "x", `C:\x`: "c-x", "..": "unnamed", "": "unnamed",
		"テスト": "unnamed", "NUL": "_nul", "com1.txt": "_com1.txt", "console": "console", markerFile: "verify-folder", "end. ": "end",
		strings.Repeat("x", 500): strings.Repeat("x", longestSlug),
	} {
		equal(t, slug(text), want)
	}
}

func TestNamesAreSafeAndUnique(t *testing.T) {
	safe := regexp.MustCompile(`^[a-z0-9_]([a-z0-9_.-]{0,140}[a-z0-9_])?$`)
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`(a|A|-2|\.|/|\.log|con|outputs|shard-0){0,3}`))
	proptest.Check(t, func(t *rapid.T) {
		names, seen := namespace{}, map[string]bool{}
		for _, source := range rapid.SliceOf(text).Draw(t, "sources") {
			for _, want := range []fileName{logName(source, text.Draw(t, "instance")), attachmentName(source)} {
				name := names.take(want)
				if seen[name] || !safe.MatchString(name) || windowsDevice.MatchString(name) || layoutName.MatchString(name) {
					t.Fatalf("%q gave %q", source, name)
				}
				seen[name] = true
			}
		}
	})
}

func TestAPlainNameKeepsItsFolder(t *testing.T) {
	dir := t.TempDir()
	var run result.Run
	for _, name := range []string{"Smoke", "SMOKE", "smoke", "smoke-2"} {
		run.Tasks = append(run.Tasks, ended(name, result.Passed))
	}
	record(t, Options{Dir: dir}, run, Ending{})
	var folders []string
	for _, test := range readDocument(t, dir).Tests {
		folders = append(folders, test.Folder)
	}
	equal(t, folders, []string{"tests/smoke-3", "tests/smoke-4", "tests/smoke", "tests/smoke-2"})
}
