package gotest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/verify/verify/internal/sys/lines"
	"github.com/verify/verify/pkg/result"
)

const (
	// marker begins the lines of the testing package and of the image's runner, and so tells them from a test's own.
	marker = "\x16"
	// mostMessage bounds what is kept of one case's output.
	mostMessage = 8 << 10
	// wholePackage names the case for a package that failed outside its tests, or never got to them.
	wholePackage = "(package)"
)

// withoutMarkers also drops those that newer versions of Go put around an error.
var withoutMarkers = strings.NewReplacer(marker, "", "\x0e", "", "\x0f", "").Replace

var (
	announcement = regexp.MustCompile(`^=== (PACKAGE|FAILED|RUN|CONT|NAME|PAUSE) *(.*)$`)
	conclusion   = regexp.MustCompile(`^\s*--- (PASS|FAIL|SKIP): (\S+) \((\S+)\)$`)
	outcomes     = map[string]result.Outcome{"PASS": result.Passed, "FAIL": result.Failed, "SKIP": result.Skipped}
)

// transcript finds the cases in the output of a goTest's container. Its zero value is ready.
type transcript struct {
	mu sync.Mutex
	// source is that container, once it has begun a package.
	source string
	all    []*result.Case
	// own is the case of the package that is running, tests are its cases by name, and speaking gets the next line.
	own, speaking *result.Case
	tests         map[string]*result.Case
}

// reading returns a sink that reads each line, and passes it on as `go test -v` would print it.
func (t *transcript) reading(next result.Sink) result.Sink {
	return func(event result.Event) {
		if event.Kind == result.Log {
			isShown := t.read(event)
			event.Text = withoutMarkers(event.Text)
			if !isShown {
				return
			}
		}
		next(event)
	}
}

func (t *transcript) read(event result.Event) (isShown bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// A test may have printed a part of a line before the marker.
	printed, framing, isFraming := strings.Cut(event.Text, marker)
	if t.source == "" && strings.HasPrefix(framing, "=== PACKAGE ") {
		t.source = event.Source
	}
	if event.Source != t.source {
		return true
	}
	if t.speaking != nil && (printed != "" || !isFraming) && len(t.speaking.Message) < mostMessage {
		t.speaking.Message += strings.TrimPrefix(withoutMarkers(printed), "    ") + "\n"
	}
	if match := conclusion.FindStringSubmatch(framing); match != nil && t.tests[match[2]] != nil {
		t.speaking = t.tests[match[2]]
		t.speaking.Outcome = outcomes[match[1]]
		t.speaking.Duration, _ = time.ParseDuration(match[3]) // the testing package wrote it
	} else if framing == "PASS" && t.own != nil {
		t.forgetPackage()
	} else if match := announcement.FindStringSubmatch(framing); match != nil {
		t.announce(match[1], match[2])
		return printed != "" || match[1] != "NAME" || match[2] != ""
	}
	return true
}

func (t *transcript) announce(what, subject string) {
	switch {
	case what == "PACKAGE":
		// It stays skipped if its TestMain leaves without running the tests.
		t.own = &result.Case{Suite: subject, Name: wholePackage, Outcome: result.Skipped}
		t.speaking, t.tests, t.all = t.own, map[string]*result.Case{}, append(t.all, t.own)
	case t.own == nil:
	case what == "FAILED":
		t.failPackage(subject)
	case what == "RUN":
		t.forgetPackage()
		// It stays an error unless it concludes, which it does not after a panic or a timeout.
		t.speaking = &result.Case{Suite: t.own.Suite, Name: subject, Outcome: result.Error}
		t.tests[subject], t.all = t.speaking, append(t.all, t.speaking)
	case t.tests[subject] != nil:
		t.speaking = t.tests[subject]
	default:
		t.speaking = t.own
	}
}

// forgetPackage is for one that has got as far as its tests.
func (t *transcript) forgetPackage() {
	if last := len(t.all) - 1; last >= 0 && t.all[last] == t.own {
		t.all = t.all[:last]
	}
}

// failPackage adds a case unless one of the package's tests explains its exit.
func (t *transcript) failPackage(how string) {
	isExplained := slices.ContainsFunc(t.all, func(c *result.Case) bool { return c.Suite == t.own.Suite && c.Outcome.Bad() })
	if !isExplained {
		t.forgetPackage()
		t.own.Outcome, t.own.Message = result.Error, t.own.Message+how
		t.all = append(t.all, t.own)
	}
}

func (t *transcript) cases() (cases result.Cases) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, c := range t.all {
		c.Message = lines.Shorten(strings.TrimSpace(c.Message), mostMessage)
		isSubtestsFault := func(other *result.Case) bool {
			return other.Suite == c.Suite && other.Outcome.Bad() && strings.HasPrefix(other.Name, c.Name+"/")
		}
		// A test that has nothing to add to its subtests' failures is only counted.
		if c.Outcome.Bad() && (c.Message != "" || !slices.ContainsFunc(t.all[i:], isSubtestsFault)) {
			cases.AddFailure(*c)
		}
		cases.Counts.Count(c.Outcome)
		cases.Printed = append(cases.Printed, *c)
	}
	return cases
}
