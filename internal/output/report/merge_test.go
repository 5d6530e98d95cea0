package report

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/verify/verify/pkg/result"
)

func TestMergeOneFile(t *testing.T) {
	const accented = `<testsuite><testcase name="é"/></testsuite>`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + accented)
	must(t, err)
	merged, noted := []string{"t|é|passed"}, []string{"t|tests/t/outputs/deep/r.xml|skipped"}
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"nested suites": {
			`<testsuites name="all"><testsuite name="a"><testcase name="1" time="1,234.5"/><testsuite name="b"><testcase name="2"><failure/></testcase></testsuite>` +
				`<properties><testcase name="no case"/></properties><testcase name="3" status="notrun"/><error>set-up</error></testsuite></testsuites>`,
			[]string{"t / a|1|passed", "t / a|3|skipped", "t / a|(suite)|error", "t / a / b|2|failed"},
		},
		"UTF-16":            {wide, merged},
		"a byte order mark": {"\uFEFF" + `<?xml version="1.1"?>` + accented, merged},
		"Latin-1":           {`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(accented, "é", "\xe9"), merged},
		"colours":           {"<testsuite><testcase name=\"\x1b[1mé&#27;[0m\"><system-out>&#0;\x00\x1b[</system-out></testcase></testsuite>", merged},
		"other XML":         {`<coverage><testsuite/></coverage>`, nil},
		"no XML":            {"\x89PNG", nil},
		"cut short":         {`<testsuite><testcase name="a"/>`, noted},
		"cut in the root":   {`<testsuite name="`, noted},
		"an entity":         {`<!DOCTYPE x [<!ENTITY e SYSTEM "other.txt">]><testsuite><testcase name="&e;"/></testsuite>`, noted},
		"too large":         {accented + strings.Repeat(" ", largestJUnitFile), noted},
		"too deep":          {strings.Repeat("<testsuite>", 200) + strings.Repeat("</testsuite>", 200), noted},
		"too many cases":    {"<testsuite>" + strings.Repeat("<testcase/>", mostMergedCases+1) + "</testsuite>", noted},
	} {
		t.Run(name, func(t *testing.T) {
			dir, run := t.TempDir(), runOf(ended("t", result.Passed))
			r := start(t, Options{Dir: dir}, run)
			addOutputs(t, r, "t", result.Try{}, map[string]string{"deep/r.xml": c.content, "r.txt": accented})
			must(t, r.Finish(run, Ending{}))
			equal(t, junitCases(t, dir, "junit.xml"), append([]string{"verify|t|passed"}, c.want...))
			equal(t, readDocument(t, dir).Outcome, result.Passed)
		})
	}
}

func TestMergeFollowsNoLink(t *testing.T) {
	elsewhere, run := t.TempDir(), runOf(ended("t", result.Passed))
	t.Chdir(t.TempDir())
	write(t, elsewhere, map[string]string{"r.xml": `<testsuite><testcase name="linked"/></testsuite>`})
	r := start(t, Options{JUnit: "out.xml"}, run)
	outputs := addOutputs(t, r, "t", result.Try{}, map[string]string{"own.xml": `<testsuite><testcase name="own"/></testsuite>`})
	symlink(t, elsewhere, filepath.Join(outputs, "folder"))
	symlink(t, filepath.Join(elsewhere, "r.xml"), filepath.Join(outputs, "file.xml"))
	must(t, r.Finish(run, Ending{}))
	equal(t, junitCases(t, "out.xml"), []string{"verify|t|passed", "t|own|passed"})
}

func TestSecretsAreMasked(t *testing.T) {
	dir, run := t.TempDir(), runOf(ended("t", result.Failed))
	r := start(t, Options{Dir: dir, Mask: strings.NewReplacer("hunter&2", "***").Replace}, run)
	r.Event(logLine("t", "hunter\x1b[0m&2"))
	addOutputs(t, r, "t", result.Try{}, map[string]string{"hunter&2.xml": strings.ReplaceAll(
		`<testsuite name="@"><testcase name="@" classname="@"><failure message="@" type="@">`+strings.Repeat("x", longestCaseDetails-7)+
			`@</failure><system-out>@</system-out><system-err>@</system-err></testcase></testsuite>`, "@", "hunter&amp;2")})
	must(t, r.Finish(run, Ending{Err: errors.New("hunter&2")}))
	for _, report := range []string{"report.json", "junit.xml", "report.html"} {
		contains(t, read(t, dir, report), "***")
		lacks(t, read(t, dir, report), "hunter")
	}
}

func TestAParsersErrorQuotesNoPartOfASecret(t *testing.T) {
	dir, run := t.TempDir(), runOf(ended("t", result.Failed))
	r := start(t, Options{Dir: dir, Mask: strings.NewReplacer("s3&cret", "***").Replace}, run)
	addOutputs(t, r, "t", result.Try{}, map[string]string{"a.xml": `<testsuite><testcase name="s3&cret"/></testsuite>`})
	must(t, r.Finish(run, Ending{}))
	contains(t, read(t, dir, "report.json"), "XML syntax error on line 1")
	lacks(t, read(t, dir, "report.json"), "cret")
}
