package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/sys/exit"
)

// commandHints say what to do in place of Skaffold's commands that we lack. They are no commands here, since each would hide
// a test of the same name.
var commandHints = map[string]string{
	"apply":    "name the rendered file under manifests.rawYaml, and use `verify deploy`",
	"config":   "edit ~/.skaffold/config, which is read as it is",
	"debug":    "use `verify dev`, which attaches no debugger",
	"diagnose": "use `verify lint` and `verify doctor`",
	"fix":      "there is no need, since every version of the config is read as it is",
	"inspect":  "use `verify list` and `verify render`",
	"test":     "`verify build` runs the checks under the test key",
}

// flagHints say what to do in place of Skaffold's flags that change what is done, and so cannot be passed over.
var flagHints = map[string]string{
	"build-concurrency":                "set build.local.concurrency in the config",
	"build-image":                      "pick a config with -m, or supply the other images with --images",
	"cleanup":                          "`verify deploy` leaves the application in place, and `verify run` and `verify dev` remove it",
	"digest-source":                    "a build is always pinned by its content; `verify render` takes images from -a or --images",
	"disable-multi-platform-build":     "name one platform with --platform",
	"force":                            "a changed Job is replaced without it; for another immutable field, run `verify delete` first",
	"label":                            "put labels in the manifests; --run-id names a run",
	"minikube-profile":                 "name the profile's context with --kube-context",
	"output":                           "`verify render` prints to stdout, and `verify build --file-output` writes the images",
	"render-only":                      "use `verify render`",
	"tolerate-failures-until-deadline": "set deploy.tolerateFailuresUntilDeadline in the config, or raise --patience",
	"trigger":                          "`verify dev` is told of changes by the system, or looks for them with --poll",
	"watch-poll-interval":              "use `verify dev --poll`",
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, isUnknown := errors.AsType[*pflag.NotExistError](err); isUnknown {
		if hint := flagHints[unknown.GetSpecifiedName()]; hint != "" {
			return fmt.Errorf("%w; in place of Skaffold's: %s", err, hint)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// explainingSkaffoldCommands adds a hint where a test's name is refused that may have been meant as one of Skaffold's commands.
func explainingSkaffoldCommands(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if exit.Of(err) != exit.BadInput || len(args) == 0 || commandHints[args[0]] == "" {
			return err
		}
		return fmt.Errorf("%w\nIf you meant `skaffold %s`: %s", err, args[0], commandHints[args[0]])
	}
}
