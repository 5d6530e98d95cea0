package cli

import (
	"slices"

	"github.com/spf13/pflag"
)

// argsFlag ends the command's own flags.
const argsFlag = "args"

func addArgsFlag(flags *pflag.FlagSet) {
	flags.Bool(argsFlag, false, "append the rest of the command line to the selected tests' commands")
}

// cutArgs leaves --args among the command's own, so that a command which has no tests refuses it.
func cutArgs(all []string) (own, forTests []string) {
	at := slices.IndexFunc(all, func(arg string) bool { return arg == "--"+argsFlag || arg == "--" })
	if at < 0 || all[at] == "--" {
		return all, nil
	}
	return all[:at+1], all[at+1:]
}
