package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/verify/verify/pkg/result"
)

const deepestSuite = 100

var (
	errNotJUnit = errors.New("not a JUnit file")

	declaration      = regexp.MustCompile(`^\s*<\?xml[^>]*\?>`)
	westernEncoding  = regexp.MustCompile(`(?i)encoding\s*=\s*["'](iso-?8859-1|latin-?1|windows-1252|cp1252)["']`)
	escapeReference  = regexp.MustCompile(`&#(0*27|x0*1[bB]);`)
	controlReference = regexp.MustCompile(`&#(0*([0-8]|1[124-9]|2\d|3[01])|x0*([0-8bcefBCEF]|1[[:xdigit:]]));`)
)

// newDecoder forgives what test frameworks commonly get wrong: colours and control characters in the text.
func newDecoder(content []byte) *xml.Decoder {
	assumed := unicode.UTF8
	if westernEncoding.Match(declaration.Find(content)) {
		assumed = charmap.Windows1252
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(assumed.NewDecoder()), content) // they replace what they cannot decode
	content = bytes.TrimPrefix(content, declaration.Find(content))
	text := escapeReference.ReplaceAllString(string(content), "\x1b")
	text = controlReference.ReplaceAllString(text, "\uFFFD")
	return xml.NewDecoder(strings.NewReader(plain(text)))
}

// isJUnit needs only the start of a file.
func isJUnit(start []byte) bool {
	decoder := newDecoder(start)
	decoder.Strict = false
	for {
		token, err := decoder.Token()
		if err != nil {
			// A file that breaks off within its first tag is still worth a note.
			return bytes.Contains(start, []byte("<testsuite"))
		}
		if root, ok := token.(xml.StartElement); ok {
			return isSuite(root.Name)
		}
	}
}

func isSuite(name xml.Name) bool { return name.Local == "testsuite" || name.Local == "testsuites" }

// parseJUnit flattens nested suites. Their names come masked, as they are cut here; the cases come as they are.
func parseJUnit(content []byte, mostCases int, mask func(string) string) ([]mergedSuite, error) {
	var (
		decoder = newDecoder(content)
		suites  []mergedSuite
		places  = map[string]int{}
		// names holds the full name of each open suite, after that of none.
		names = []string{""}
	)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return suites, nil
		} else if err != nil {
			return nil, err
		}
		name := names[len(names)-1]
		if end, ok := token.(xml.EndElement); ok && isSuite(end.Name) {
			names = names[:len(names)-1]
		}
		start, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		if isSuite(start.Name) {
			names = append(names, nestedName(name, start, mask))
			if len(names) > deepestSuite {
				return nil, errors.New("its suites are nested too deeply")
			}
			continue
		}
		switch found, err := readCase(decoder, start); {
		case err != nil:
			return nil, err
		case found == nil:
		case mostCases == 0:
			return nil, fmt.Errorf("a run merges at most %d cases", mostMergedCases)
		default:
			if _, seen := places[name]; !seen {
				places[name], suites = len(suites), append(suites, mergedSuite{Name: name})
			}
			suite := &suites[places[name]]
			suite.Cases, mostCases = append(suite.Cases, *found), mostCases-1
		}
	}
}

func nestedName(outer string, suite xml.StartElement, mask func(string) string) string {
	for _, attribute := range suite.Attr {
		if attribute.Name.Local == "name" && attribute.Value != "" && suite.Name.Local == "testsuite" {
			return shortenFront(joinNonEmpty(" / ", outer, harmless(attribute.Value, mask)), longestCaseName)
		}
	}
	return outer
}

type foreignCase struct {
	Name     string       `xml:"name,attr"`
	Class    string       `xml:"classname,attr"`
	Time     string       `xml:"time,attr"`
	Status   string       `xml:"status,attr"`
	Failures []junitCause `xml:"failure"`
	Errors   []junitCause `xml:"error"`
	Skips    []junitCause `xml:"skipped"`
	Out      string       `xml:"system-out"`
	Err      string       `xml:"system-err"`
}

// readCase consumes an element of a suite. It finds nil unless that is a case, or a failure of the suite itself.
func readCase(decoder *xml.Decoder, start xml.StartElement) (*mergedCase, error) {
	var (
		c   foreignCase
		err error
	)
	switch start.Name.Local {
	case "testcase":
		err = decoder.DecodeElement(&c, &start)
	case "error", "failure":
		c.Name, c.Errors = "(suite)", make([]junitCause, 1)
		err = decoder.DecodeElement(&c.Errors[0], &start)
	default:
		return nil, decoder.Skip()
	}
	merged := &mergedCase{Name: cmp.Or(c.Name, "(unnamed)"), Class: c.Class, Duration: parseSeconds(c.Time), Output: joinNonEmpty("\n", c.Out, c.Err)}
	var causes []junitCause
	merged.Outcome, causes = c.outcome()
	details := make([]string, len(causes))
	for i, cause := range causes {
		merged.Type, merged.Message, details[i] = cmp.Or(merged.Type, cause.Type), cmp.Or(merged.Message, cause.Message), cause.Body
	}
	merged.Details = joinNonEmpty("\n", details...)
	return merged, err
}

func (c foreignCase) outcome() (result.Outcome, []junitCause) {
	switch status := strings.ToLower(c.Status); {
	case len(c.Failures) > 0:
		return result.Failed, append(c.Failures, c.Errors...)
	case len(c.Errors) > 0, status == "error":
		return result.Error, c.Errors
	case status == "fail", status == "failed":
		return result.Failed, nil
	case len(c.Skips) > 0, status == "notrun", status == "skipped", status == "disabled":
		return result.Skipped, c.Skips
	}
	return result.Passed, nil
}

// parseSeconds takes "1,234.5" and "0,5" too, and gives 0 for nonsense.
func parseSeconds(text string) time.Duration {
	const year = 365 * 24 * 60 * 60
	comma := "."
	if strings.Contains(text, ".") {
		comma = ""
	}
	if value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", comma), 64); err == nil && value > 0 && value < year {
		return time.Duration(value * float64(time.Second))
	}
	return 0
}
