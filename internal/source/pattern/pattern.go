// Package pattern reads the regular expressions of a config.
package pattern

import (
	"errors"
	"regexp"
	"strings"
)

// Match is for Skaffold's profiles and global config. It reports whether text equals the pattern or holds a match of it as a
// regular expression. A leading ! negates it.
func Match(pattern, text string) bool {
	pattern, negated := strings.CutPrefix(pattern, "!")
	matches, _ := regexp.MatchString(pattern, text) // what is no regular expression can still be equal
	return (matches || pattern == text) != negated
}

// Compile is for a pattern that a verdict rests on. It refuses the slips that would match everything, or nothing.
func Compile(text string) (*regexp.Regexp, error) {
	if text == "" {
		return nil, errors.New("an empty pattern would match anything; write . for any text")
	}
	if strings.Contains(text, "\b") {
		return nil, errors.New(`between double quotes, YAML reads \b as a backspace; put the pattern between single quotes`)
	}
	return regexp.Compile(text)
}
