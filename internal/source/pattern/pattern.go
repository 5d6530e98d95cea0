// Package pattern matches text as Skaffold's profiles and global config do.
package pattern

import (
	"regexp"
	"strings"
)

// Match reports whether text equals the pattern or holds a match of it as a
// regular expression. A leading ! negates it.
func Match(pattern, text string) bool {
	pattern, negated := strings.CutPrefix(pattern, "!")
	matches, _ := regexp.MatchString(pattern, text) // what is no regular expression can still be equal
	return (matches || pattern == text) != negated
}
