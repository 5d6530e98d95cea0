package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/pkg/config"
)

// Selection narrows the tests down.
type Selection struct {
	// Tags picks the tests that have any of them.
	Tags []string
	// Exclude holds names, globs and tags.
	Exclude []string
	// Failed, unless nil, picks the tests with these names.
	Failed []string
}

// selected are the tests that run.
type selected struct {
	tests []config.Test
	// chosen names those that were asked for. The others are only needed.
	chosen   map[string]bool
	warnings []string
}

// selectTests keeps the config's order. An empty selection is an error, since it would otherwise pass.
func selectTests(pipeline *config.Pipeline, patterns []string, choice Selection) (selected, error) {
	named, err := namedTests(pipeline, patterns)
	if err = cmp.Or(err, checkTags(pipeline, choice.Tags)); err != nil {
		return selected{}, err
	}
	// Any test may have made the application break its rules.
	if !pipeline.Application.IsEmpty() && slices.Contains(choice.Failed, config.ApplicationTest) {
		choice.Failed = nil
	}
	excluded, warnings := excludedTests(pipeline, choice.Exclude)

	needs := make(map[string][]string, len(pipeline.Tests))
	var queue []string
	chosen := map[string]bool{}
	for _, test := range pipeline.Tests {
		needs[test.Name] = test.Needs
		isNamed := len(patterns) == 0 || named[test.Name]
		if isNamed && !excluded[test.Name] && choice.picks(test) {
			queue, chosen[test.Name] = append(queue, test.Name), true
		}
	}
	if len(queue) == 0 {
		return selected{}, fmt.Errorf("no test of %s matches this selection; `verify list` shows them", pipeline.File)
	}

	runs := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if runs[name] {
			continue
		}
		runs[name] = true
		queue = append(queue, needs[name]...)
		if excluded[name] {
			warnings = append(warnings, name+": it runs in spite of --exclude, since a selected test needs it")
		}
	}
	tests := slices.DeleteFunc(slices.Clone(pipeline.Tests), func(test config.Test) bool { return !runs[test.Name] })
	return selected{tests: tests, chosen: chosen, warnings: warnings}, nil
}

// picks goes by the test's tags and by its last run.
func (s Selection) picks(test config.Test) bool {
	isTagged := len(s.Tags) == 0 || slices.ContainsFunc(test.Tags, func(tag string) bool { return slices.Contains(s.Tags, tag) })
	return isTagged && (s.Failed == nil || slices.Contains(s.Failed, test.Name))
}

// matching reads a pattern as a glob only if no test has that very name. The name of a test with a matrix stands for all its variants.
func matching(pipeline *config.Pipeline, pattern string) (names []string) {
	// Names are no paths, so a * goes past a slash.
	flat := strings.NewReplacer("/", "\x00")
	for _, test := range pipeline.Tests {
		if test.Name == pattern {
			return []string{pattern}
		}
		matches, _ := doublestar.Match(flat.Replace(pattern), flat.Replace(test.Name)) // a broken glob matches nothing
		if matches || test.Family != "" && test.Family == pattern {
			names = append(names, test.Name)
		}
	}
	return names
}

func namedTests(pipeline *config.Pipeline, patterns []string) (map[string]bool, error) {
	named := map[string]bool{}
	for _, pattern := range patterns {
		names := matching(pipeline, pattern)
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no test %q%s", pipeline.File, pattern, suggest.Hint(pattern, matching(pipeline, "*")))
		}
		for _, name := range names {
			named[name] = true
		}
	}
	return named, nil
}

// checkTags refuses even one unknown tag among several, whose tests would silently not run.
func checkTags(pipeline *config.Pipeline, tags []string) error {
	var known []string
	for _, test := range pipeline.Tests {
		known = append(known, test.Tags...)
	}
	for _, tag := range tags {
		if !slices.Contains(known, tag) {
			return fmt.Errorf("no test of %s has the tag %q%s", pipeline.File, tag, suggest.Hint(tag, known))
		}
	}
	return nil
}

func excludedTests(pipeline *config.Pipeline, patterns []string) (excluded map[string]bool, warnings []string) {
	excluded = map[string]bool{}
	for _, pattern := range patterns {
		names := matching(pipeline, pattern)
		for _, test := range pipeline.Tests {
			if slices.Contains(test.Tags, pattern) {
				names = append(names, test.Name)
			}
		}
		for _, name := range names {
			excluded[name] = true
		}
		if len(names) == 0 {
			warnings = append(warnings, fmt.Sprintf("--exclude %q matches no test or tag", pattern))
		}
	}
	return excluded, warnings
}
