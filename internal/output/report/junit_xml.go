package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"time"

	"github.com/verify/verify/pkg/result"
)

type junitRoot struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitTotals struct {
	Tests     int     `xml:"tests,attr"`
	Failures  int     `xml:"failures,attr"`
	Errors    int     `xml:"errors,attr"`
	Skipped   int     `xml:"skipped,attr"`
	Time      seconds `xml:"time,attr"`
	Timestamp string  `xml:"timestamp,attr"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Time    seconds      `xml:"time,attr"`
	Failure *junitCause  `xml:"failure"`
	Error   *junitCause  `xml:"error"`
	Skipped *junitCause  `xml:"skipped"`
	Flakes  []junitFlake `xml:"flakyFailure"`
	Output  *junitText   `xml:"system-out"`
}

type junitCause struct {
	Message string `xml:"message,attr,omitempty"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",cdata"`
}

// junitFlake is Surefire's record of an attempt that failed before a pass.
type junitFlake struct {
	Message string     `xml:"message,attr"`
	Type    string     `xml:"type,attr"`
	Trace   *junitText `xml:"stackTrace"`
	Output  *junitText `xml:"system-out"`
}

type junitText struct {
	Text string `xml:",cdata"`
}

func newText(text string) *junitText {
	if text == "" {
		return nil
	}
	return &junitText{plain(text)}
}

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

// newCase makes an error of any outcome that JUnit has no word for.
func newCase(class, name string, took time.Duration, outcome result.Outcome, why junitCause) junitCase {
	c := junitCase{Name: plain(name), Class: plain(class), Time: seconds(took)}
	cause := &junitCause{plain(why.Message), plain(why.Type), plain(why.Body)}
	switch outcome {
	case result.Passed:
	case result.Failed:
		c.Failure = cause
	case result.Skipped:
		// Jenkins' schema allows only a message here.
		c.Skipped = &junitCause{Message: cmp.Or(cause.Message, cause.Body)}
	default:
		c.Error = cause
	}
	return c
}

// add appends a suite unless it is empty, and keeps the counts right.
func (r *junitRoot) add(name string, took time.Duration, cases []junitCase) {
	if len(cases) == 0 {
		return
	}
	suite := junitSuite{Name: plain(name), Cases: cases, junitTotals: junitTotals{Time: seconds(took), Timestamp: r.Timestamp}}
	for _, c := range cases {
		suite.count(c)
		r.count(c)
	}
	r.Suites = append(r.Suites, suite)
}

func (t *junitTotals) count(c junitCase) {
	t.Tests++
	switch {
	case c.Failure != nil:
		t.Failures++
	case c.Error != nil:
		t.Errors++
	case c.Skipped != nil:
		t.Skipped++
	}
}
