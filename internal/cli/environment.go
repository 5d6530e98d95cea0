package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/source/envfile"
)

func applyEnvironment(cmd *cobra.Command) error {
	if err := loadSkaffoldEnv(); err != nil {
		return err
	}
	return setFromEnvironment(cmd.Flags())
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

// setFromEnvironment gives each flag the value of VERIFY_<FLAG>, or else SKAFFOLD_<FLAG>. The
// command line wins, except that a list gets the values of both, as in Skaffold.
func setFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name, value, found := variableFor(flag.Name)
		if !found || flag.Name == "help" || flag.Name == "version" || hasNoEffect(flag) {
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
func variableFor(flag string) (name, value string, found bool) {
	for _, prefix := range []string{"VERIFY_", "SKAFFOLD_"} {
		// Skaffold's flags of these names belong to other commands, and mean something else.
		if prefix == "SKAFFOLD_" && (flag == "output" || flag == "image" || flag == "name") {
			continue
		}
		name = prefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
		if value, found = os.LookupEnv(name); value != "" || found && (flag == "default-repo" || flag == "run-id") {
			return name, value, true
		}
	}
	return "", "", false
}
