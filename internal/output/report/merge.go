package report

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/verify/verify/internal/sys/archive"
	"github.com/verify/verify/pkg/result"
)

// The limits keep junit.xml within what CI systems read, and the memory small.
const (
	largestJUnitFile = 16 << 20
	// rootReach is how far into a file its root element is looked for.
	rootReach       = 64 << 10
	mostMergedCases = 50_000

	longestCaseName    = 500
	longestCaseMessage = 1000
	longestCaseDetails = 8 << 10
	longestCaseOutput  = 4 << 10
	// The messages and output of all merged cases together. Passes cannot crowd failures out.
	allCaseTextSize       = 6 << 20
	allPassedCaseTextSize = 2 << 20
)

// mergedFile is a JUnit file that was found among an attempt's outputs.
type mergedFile struct {
	Path  string            `json:"path"`
	Cases result.CaseCounts `json:"cases"`
	// Problem says why none of its cases were merged.
	Problem string `json:"problem,omitempty"`

	Try    result.Try    `json:"-"`
	Suites []mergedSuite `json:"-"`
}

type mergedSuite struct {
	Name  string
	Cases []mergedCase
}

type mergedCase struct {
	Name, Class                    string
	Outcome                        result.Outcome
	Duration                       time.Duration
	Type, Message, Details, Output string
}

// merger reads the JUnit files of one run.
type merger struct {
	store                    *store
	mask                     func(string) string
	casesLeft                int
	textLeft, passedTextLeft int
}

func newMerger(s *store, mask func(string) string) *merger {
	return &merger{s, mask, mostMergedCases, allCaseTextSize, allPassedCaseTextSize}
}

func (m *merger) mergeFolder(outputs string, try result.Try, passed bool) (files []mergedFile) {
	top := m.store.onDisk(outputs)
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error { // every failure is noted instead
		var suites []mergedSuite
		if err == nil {
			// Another pod took that one's place.
			if replaced, _ := filepath.Match("pod-*"+archive.FailedSuffix, entry.Name()); replaced && passed && entry.IsDir() && filepath.Dir(name) == top {
				return fs.SkipDir
			}
			if !entry.Type().IsRegular() || !strings.EqualFold(filepath.Ext(name), ".xml") {
				return nil
			}
			suites, err = m.read(name)
		}
		if !errors.Is(err, errNotJUnit) {
			files = append(files, m.admit(path.Join(outputs, filepath.ToSlash(strings.TrimPrefix(name, top))), try, suites, err))
		}
		return nil
	})
	return files
}

func (m *merger) read(file string) ([]mergedSuite, error) {
	content, err := readStart(file, rootReach)
	if err != nil {
		return nil, err
	}
	if !isJUnit(content) {
		return nil, errNotJUnit
	}
	switch content, err = readStart(file, largestJUnitFile+1); {
	case err != nil:
		return nil, err
	case len(content) > largestJUnitFile:
		return nil, fmt.Errorf("it is larger than %d MiB", largestJUnitFile>>20)
	}
	suites, err := parseJUnit(content, m.casesLeft, m.mask)
	// The parser may quote a part of a secret, which no mask would know.
	if broken, isBroken := errors.AsType[*xml.SyntaxError](err); isBroken && broken.Msg != "unexpected EOF" {
		return nil, fmt.Errorf("XML syntax error on line %d", broken.Line)
	}
	return suites, err
}

func (m *merger) admit(relative string, try result.Try, suites []mergedSuite, err error) mergedFile {
	file := mergedFile{Path: m.mask(relative), Try: try}
	if err != nil {
		file.Problem = m.tidy(err.Error(), longestCaseMessage)
		return file
	}
	for i := range suites {
		suite := &suites[i]
		for j := range suite.Cases {
			m.admitCase(&suite.Cases[j])
			file.Cases.Count(suite.Cases[j].Outcome)
		}
	}
	file.Suites, m.casesLeft = suites, m.casesLeft-file.Cases.Total
	return file
}

func (m *merger) admitCase(c *mergedCase) {
	c.Name, c.Class, c.Type = m.tidy(c.Name, longestCaseName), m.tidy(c.Class, longestCaseName), m.tidy(c.Type, longestCaseName)
	left := &m.passedTextLeft
	if c.Outcome.Bad() {
		left = &m.textLeft
	}
	if *left <= 0 {
		c.Message, c.Details, c.Output = "", "", ""
		return
	}
	c.Message, c.Details = m.tidy(c.Message, longestCaseMessage), m.tidy(c.Details, longestCaseDetails)
	c.Output = shortenFront(strings.TrimSpace(harmless(c.Output, m.mask)), longestCaseOutput)
	*left -= len(c.Message) + len(c.Details) + len(c.Output)
}

// tidy masks before it cuts, since half a secret would not be recognised.
func (m *merger) tidy(text string, most int) string {
	return shorten(strings.TrimSpace(harmless(text, m.mask)), most)
}
