package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commonFlags are accepted by every command that works on a pipeline, so that a script can pass one list to all of them.
// A command that has no use for one ignores it. Flags such as --tags, --timeout and --junit are not in the list,
// since a user would be misled if a command ignored them.
const commonFlags = "default-repo config tag push platform check-cluster-node-platforms insecure-registry cache-artifacts skip-tests " +
	"build-artifacts images env env-file set set-value-file resource-selector-rules-file " +
	"mode docker-network helper-image patience route-delay status-check"

const borrowedAnnotation = "borrowed"

// borrowCommonFlags gives the command those that it lacks, in the form in which the lender has them.
func borrowCommonFlags(cmd, lender *cobra.Command) {
	for name := range strings.FieldsSeq(commonFlags) {
		// `build -a FILE` would look as if it wrote the file.
		namesBuilds := name == "build-artifacts" || name == "images"
		if cmd.Flags().Lookup(name) != nil || namesBuilds && cmd.Name() == "build" {
			continue
		}
		lent := lender.Flags().Lookup(name)
		flag := &pflag.Flag{
			Name: name, Shorthand: lent.Shorthand, NoOptDefVal: lent.NoOptDefVal, Value: new(anyValue), Hidden: true,
			Annotations: map[string][]string{borrowedAnnotation: nil},
		}
		// The config's templates can read these, and so have to get the same values in every command.
		if name == "env" || name == "env-file" {
			flag.Value, flag.Usage, flag.DefValue, flag.Hidden = lent.Value, lent.Usage, lent.DefValue, false
		}
		cmd.Flags().AddFlag(flag)
	}
}

// isBorrowed reports whether the flag counts only on the command line. Its variable is meant for another command.
func isBorrowed(flag *pflag.Flag) bool {
	_, marked := flag.Annotations[borrowedAnnotation]
	return marked
}
