package ci

import (
	"strings"
	"unicode"
)

// Defuse changes a line of untrusted text just enough that no CI system reads a command in it.
// What it adds is visible, because the GitHub runner's comparisons skip characters without width.
func Defuse(line string) string {
	if strings.IndexByte(line, '#') >= 0 {
		line = breakBracketCommands(line)
	}
	if !strings.ContainsAny(line, "\r\n") {
		return breakColonCommand(line)
	}
	// A runner starts a new line at either character, whatever the caller took for one line.
	var b strings.Builder
	for line != "" {
		end := strings.IndexAny(line, "\r\n") + 1
		if end == 0 {
			end = len(line)
		}
		b.WriteString(breakColonCommand(line[:end]))
		line = line[end:]
	}
	return b.String()
}

// breakColonCommand handles GitHub's "::name::data", which counts only at the start of a line.
func breakColonCommand(line string) string {
	command := strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || widthless(r) })
	rest, found := cutSpelling(command, "::")
	if !found || strings.Count(rest, ":") < 2 {
		return line
	}
	return line[:len(line)-len(command)] + `\` + command
}

// breakBracketCommands handles those that count anywhere in a line: GitHub's older "##[name]",
// Azure's "##vso[name]" and TeamCity's "##teamcity[name]".
func breakBracketCommands(line string) string {
	var b strings.Builder
	copied := 0
	for at := range len(line) {
		if line[at] != '#' {
			continue
		}
		if rest, found := cutSpelling(line[at:], "##"); found && opensBracketCommand(rest) {
			end := len(line) - len(rest)
			b.WriteString(line[copied:end])
			b.WriteByte('\\')
			copied = end
		}
	}
	if copied == 0 {
		return line
	}
	return b.String() + line[copied:]
}

func opensBracketCommand(text string) bool {
	for _, opening := range [...]string{"[", "vso[", "teamcity["} {
		if _, found := cutSpelling(text, opening); found {
			return true
		}
	}
	return false
}

// cutSpelling is strings.CutPrefix for a lower-case ASCII prefix, blind to case and to widthless characters.
func cutSpelling(text, prefix string) (rest string, found bool) {
	for _, want := range []byte(prefix) {
		text = strings.TrimLeftFunc(text, widthless)
		if text == "" || unicode.ToLower(rune(text[0])) != rune(want) {
			return "", false
		}
		text = text[1:]
	}
	return text, true
}

// widthless is true of whatever a comparison by the rules of a language might skip.
func widthless(r rune) bool {
	if r <= unicode.MaxASCII {
		return unicode.IsControl(r) && !unicode.IsSpace(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn, unicode.Me)
}
