package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/cluster/kube/kubeflags"
	"github.com/verify/verify/internal/source/envfile"
)

func applyEnvironment(cmd *cobra.Command) error {
	if err := loadSkaffoldEnv(); err != nil {
		return err
	}
	return setFromEnvironment(cmd.Name(), cmd.Flags())
}

func changedFlags(flags *pflag.FlagSet) map[string]bool {
	changed := map[string]bool{}
	flags.Visit(func(flag *pflag.Flag) { changed[flag.Name] = true })
	return changed
}

// loadSkaffoldEnv adds the variables of skaffold.env that the environment lacks.
func loadSkaffoldEnv() error {
	variables, err := envfile.Read("skaffold.env")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	before := environ()
	for _, variable := range variables {
		if _, set := before[variable.Name]; !set {
			err = errors.Join(err, os.Setenv(variable.Name, variable.Value))
		}
	}
	return err
}

func environ() map[string]string {
	variables := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return variables
}

// setFromEnvironment gives each flag the value of VERIFY_<FLAG>, or else SKAFFOLD_<FLAG> if that means the same.
// The command line wins, except that a list gets the values of both, as in Skaffold.
func setFromEnvironment(command string, flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name, value, found := variableFor(command, flag)
		if !found || flag.Name == "help" || flag.Name == "version" || flag.Name == argsFlag || hasNoEffect(flag) || isBorrowed(flag) {
			return
		}
		var setErr error
		if list, isList := flag.Value.(pflag.SliceValue); isList && flag.Changed {
			own := list.GetSlice()
			setErr = errors.Join(list.Replace(nil), flag.Value.Set(value), list.Replace(append(list.GetSlice(), own...)))
		} else if !flag.Changed {
			setErr = flags.Set(flag.Name, value)
		}
		if setErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, setErr))
		}
	})
	return err
}

// variableFor passes over an empty variable, except where empty is a choice.
func variableFor(command string, flag *pflag.Flag) (name, value string, found bool) {
	emptyIsAChoice := flag.Name == "default-repo" || flag.Name == "run-id"
	for _, prefix := range prefixesFor(command, flag) {
		name = prefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value, found = os.LookupEnv(name)
		if value != "" || found && emptyIsAChoice {
			return name, value, true
		}
	}
	return "", "", false
}

func prefixesFor(command string, flag *pflag.Flag) []string {
	switch {
	case kubeflags.IsOverride(flag):
		// VERIFY_TOKEN or VERIFY_SERVER may well be meant for the user's tests, and must not redirect the run.
		return []string{"VERIFY_KUBE_"}
	case meansTheSameInSkaffold(command, flag.Name):
		return []string{"VERIFY_", "SKAFFOLD_"}
	}
	return []string{"VERIFY_"}
}
