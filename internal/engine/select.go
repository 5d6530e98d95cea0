package engine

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

// selectTests keeps the config's order. An empty selection is an error, since it would otherwise pass.
func (p *Plan) selectTests(patterns []string) ([]config.Test, error) {
	all, choice := p.config.Tests, p.settings.Selection
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no tests: add some under `verify:`", p.config.File)
	}
	named, err := p.named(patterns)
	if err = cmp.Or(err, p.checkTags()); err != nil {
		return nil, err
	}
	excluded, byName := p.excluded(), make(map[string]config.Test, len(all))
	var queue []string
	for _, test := range all {
		byName[test.Name] = test
		tagged := len(choice.Tags) == 0 || slices.ContainsFunc(test.Tags, func(tag string) bool { return slices.Contains(choice.Tags, tag) })
		if (len(patterns) == 0 || named[test.Name]) && tagged && !excluded[test.Name] && (choice.Failed == nil || slices.Contains(choice.Failed, test.Name)) {
			queue = append(queue, test.Name)
		}
	}
	if len(queue) == 0 {
		return nil, fmt.Errorf("no test of %s is left by this selection; `verify list` shows them", p.config.File)
	}
	selected := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !selected[name] {
			if selected[name], queue = true, append(queue, byName[name].Needs...); excluded[name] {
				p.Warnings = append(p.Warnings, name+": it runs in spite of --exclude, since a selected test needs it")
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(test config.Test) bool { return !selected[test.Name] }), nil
}

// matching reads a pattern as a glob only if no test has that very name.
func (p *Plan) matching(pattern string) (names []string) {
	// Names are no paths, so a * goes past a slash.
	flat := strings.NewReplacer("/", "\x00")
	for _, test := range p.config.Tests {
		if test.Name == pattern {
			return []string{pattern}
		}
		if matches, _ := doublestar.Match(flat.Replace(pattern), flat.Replace(test.Name)); matches { // a broken glob matches nothing
			names = append(names, test.Name)
		}
	}
	return names
}

func (p *Plan) named(patterns []string) (map[string]bool, error) {
	named := map[string]bool{}
	for _, pattern := range patterns {
		names := p.matching(pattern)
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no test %q%s", p.config.File, pattern, suggest.Hint(pattern, p.matching("*")))
		}
		for _, name := range names {
			named[name] = true
		}
	}
	return named, nil
}

// checkTags refuses even one unknown tag among several, whose tests would silently not run.
func (p *Plan) checkTags() error {
	var known []string
	for _, test := range p.config.Tests {
		known = append(known, test.Tags...)
	}
	for _, tag := range p.settings.Selection.Tags {
		if !slices.Contains(known, tag) {
			return fmt.Errorf("no test of %s has the tag %q%s", p.config.File, tag, suggest.Hint(tag, known))
		}
	}
	return nil
}

func (p *Plan) excluded() map[string]bool {
	excluded := map[string]bool{}
	for _, pattern := range p.settings.Selection.Exclude {
		names := p.matching(pattern)
		for _, test := range p.config.Tests {
			if slices.Contains(test.Tags, pattern) {
				names = append(names, test.Name)
			}
		}
		for _, name := range names {
			excluded[name] = true
		}
		if len(names) == 0 {
			p.Warnings = append(p.Warnings, fmt.Sprintf("--exclude %q matches no test or tag", pattern))
		}
	}
	return excluded
}

func selectAction(pipeline *config.Pipeline, name string) (config.Action, error) {
	var known []string
	for _, action := range pipeline.Actions {
		if action.Name == name {
			return action, nil
		}
		known = append(known, action.Name)
	}
	return config.Action{}, fmt.Errorf("%s has no action %q%s", pipeline.File, name, suggest.Hint(name, known))
}
