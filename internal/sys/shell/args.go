package shell

import (
	"path"
	"regexp"
	"slices"
)

var (
	scriptFlag    = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	readsArgument = regexp.MustCompile(`\$\{?[@*1-9]`)
)

// ArgsFor gives the words to add to a command line, so that its program gets those arguments.
// isRead is false if the line is a shell's script that does not look at them.
func ArgsFor(line, args []string) (words []string, isRead bool) {
	isShell := len(line) > 0 && slices.Contains([]string{"sh", "bash", "ash", "dash", "zsh"}, path.Base(line[0]))
	flag := slices.IndexFunc(line, scriptFlag.MatchString)
	if len(args) == 0 || !isShell || flag < 0 || flag+1 == len(line) {
		return args, true
	}
	isRead = readsArgument.MatchString(line[flag+1])
	// The first word after a script is its own name, $0.
	if flag+2 == len(line) {
		return slices.Concat(line[:1], args), isRead
	}
	return args, isRead
}

// UnreadArgs is the warning for arguments that are not read.
const UnreadArgs = `its script does not use "$@", so --args has no effect on it`
