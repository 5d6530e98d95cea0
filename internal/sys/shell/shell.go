// Package shell writes the commands that are printed for a person to paste.
package shell

import (
	"regexp"
	"strings"
)

// plainWord does not start with =, which zsh would expand.
var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// Join makes a line that a POSIX shell splits into these words again.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Operand quotes the last word of a command, and keeps a name such as --all from being taken for a flag.
func Operand(word string) string {
	if strings.HasPrefix(word, "-") {
		return Join("--", word)
	}
	return Join(word)
}
