package report

import (
	"encoding/xml"
	"testing"
)

// FuzzParseJUnit wants whatever is read to be fit for the merged report.
func FuzzParseJUnit(f *testing.F) {
	f.Add([]byte(`<testsuites><testsuite name="a"><testcase name="b" time="1,5"><failure message="m">x</failure></testcase></testsuite></testsuites>`))
	f.Fuzz(func(t *testing.T, content []byte) {
		suites, err := parseJUnit(content, 100, func(text string) string { return text })
		if err != nil {
			return
		}
		if _, err := xml.Marshal(suites); err != nil {
			t.Error(err)
		}
	})
}
