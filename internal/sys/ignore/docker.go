// Package ignore decides which files a .dockerignore or git leaves out. In doubt, a file is kept.
package ignore

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/patternmatcher"
)

const separator = string(filepath.Separator)

// Docker holds the patterns of a .dockerignore. It is not for concurrent use.
//
// Docker's builders disagree about some lists that have negations. A path counts as ignored only if all of them leave it out.
type Docker struct {
	matcher *patternmatcher.PatternMatcher
	// negations are the patterns that began with "!".
	negations []string
}

// NewDocker fails if a pattern is broken.
func NewDocker(patterns []string) (*Docker, error) {
	matcher, err := patternmatcher.New(patterns)
	if err != nil {
		return nil, err
	}
	d := &Docker{matcher: matcher}
	for _, pattern := range matcher.Patterns() {
		if pattern.Exclusion() {
			d.negations = append(d.negations, pattern.String())
		}
	}
	return d, nil
}

// Match says whether a path from the context is ignored, and whether all that could lie under it is too.
func (d *Docker) Match(name string) (ignored, withContent bool) {
	// The context itself is never left out, though its name matches ".*".
	if name == "." {
		return false, false
	}
	matches, err := d.matcher.MatchesOrParentMatches(name)
	if err != nil || !matches {
		return false, false
	}
	if len(d.negations) == 0 {
		return true, true
	}
	parts := strings.Split(name, separator)
	if !d.isIgnoredByDocker20(parts) || !d.isIgnoredByCurrentDocker(parts) {
		return false, false
	}
	mayBeTakenBack := slices.ContainsFunc(d.negations, func(negation string) bool { return overlaps(negation, parts) })
	return true, !mayBeTakenBack
}

// overlaps reports whether a pattern could match a path, a folder above it, or something under it.
func overlaps(pattern string, parts []string) bool {
	// These can stand for a separator too.
	if strings.ContainsAny(filepath.ToSlash(pattern), `[\^`) {
		return true
	}
	wanted := strings.Split(pattern, separator)
	for i := range min(len(wanted), len(parts)) {
		if strings.Contains(wanted[i], "**") {
			return true
		}
		matches, err := filepath.Match(wanted[i], parts[i])
		if err == nil && !matches {
			return false
		}
	}
	return true
}

// isIgnoredByCurrentDocker hands each folder's matches down to what it holds.
func (d *Docker) isIgnoredByCurrentDocker(parts []string) bool {
	var (
		ignored bool
		above   patternmatcher.MatchInfo
		err     error
	)
	for i := range parts {
		ignored, above, err = d.matcher.MatchesUsingParentResults(filepath.Join(parts[:i+1]...), above)
		if err != nil {
			return false
		}
	}
	return ignored
}

// isIgnoredByDocker20 matches each path by itself, and enters an ignored folder only if a negation spells its name.
func (d *Docker) isIgnoredByDocker20(parts []string) bool {
	for i := range parts {
		name := filepath.Join(parts[:i+1]...)
		ignored, err := d.matcher.Matches(name) //nolint:staticcheck // its faults are those of that version
		if err != nil {
			return false
		}
		isEntered := slices.ContainsFunc(d.negations, func(negation string) bool { return strings.HasPrefix(negation+separator, name+separator) })
		if ignored && (!isEntered || i == len(parts)-1) {
			return true
		}
	}
	return false
}
