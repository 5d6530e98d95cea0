package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/debuglog"
	"github.com/verify/verify/internal/envfile"
	"github.com/verify/verify/internal/pipeline"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// options holds the flags that several commands share.
type options struct {
	config   config.Options
	settings pipeline.Settings
	logLevel string
	envFiles []string
	env      []string
}

func (o *options) addGlobalFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&o.config.File, "filename", "f", "", "the config `file`, or - for stdin (default verify.yaml, else skaffold.yaml)")
	flags.StringVarP(&o.settings.Namespace, "namespace", "n", "", "the `namespace` to run in (default the config's, else the context's)")
	flags.StringVar(&o.settings.Target.Kubeconfig, "kubeconfig", "", "the kubeconfig `file`")
	flags.StringVar(&o.settings.Target.Context, "kube-context", "", "the kube `context`; --context works too")
	flags.StringVarP(&o.logLevel, "verbosity", "v", "warning", "the diagnostic log's `level`: warning, info, debug or trace; -v alone is debug")
}

// addPlanFlags adds the flags that change what a test's Job or container looks like.
func (o *options) addPlanFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.envFiles, "env-file", nil, "a `file` of variables for every test; may be repeated")
	flags.StringArrayVar(&o.env, "env", nil, "a variable for every test, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&o.settings.RunID, "run-id", "", "the run's `id`, put in its labels (default random)")
	o.settings.Keep = k8sjob.KeepNever
	flags.Var(choice(&o.settings.Keep, k8sjob.KeepNever, k8sjob.KeepFailed, k8sjob.KeepAlways), "keep", "which tests to leave for inspection")
}

func (o *options) addRunFlags(flags *pflag.FlagSet) {
	o.addPatienceFlag(flags)
	flags.BoolVar(&o.settings.Events, "events", false, "record each test's start and outcome as Kubernetes Events")
}

func (o *options) addPatienceFlag(flags *pflag.FlagSet) {
	o.settings.Patience = k8sjob.DefaultPatience
	flags.Var((*durationFlag)(&o.settings.Patience), "patience", "how long to wait for what may heal, such as a missing Secret or an API outage")
}

func flagAliases(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "context" {
		return "kube-context"
	}
	return pflag.NormalizedName(name)
}

// withLogLevel lets -v stand alone, and also take its level as the next word, as Skaffold's does.
func withLogLevel(args []string) []string {
	args = append([]string{}, args...) // not nil, for which cobra would read os.Args
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if slices.Contains([]string{"-v", "--verbosity"}, arg) && (i+1 == len(args) || !debuglog.IsLevel(args[i+1])) {
			args[i] = "--verbosity=debug"
		}
	}
	return args
}

func (o *options) loadConfig(cmd *cobra.Command) (*config.Pipeline, error) {
	o.config.Stdin = cmd.InOrStdin()
	return config.Load(o.config)
}

// loadOptionalConfig is for commands that take at most their cluster and needs from the config.
func (o *options) loadOptionalConfig(cmd *cobra.Command) (*config.Pipeline, error) {
	loaded, err := o.loadConfig(cmd)
	if errors.Is(err, config.ErrNotFound) {
		return &config.Pipeline{}, nil
	}
	return loaded, err
}

func (o *options) runSettings() (pipeline.Settings, error) {
	settings := o.settings
	// A zero patience would be taken for the default.
	settings.Patience = max(settings.Patience, time.Nanosecond)
	for _, path := range o.envFiles {
		variables, err := envfile.Read(path)
		if err != nil {
			return settings, err
		}
		settings.Env = append(settings.Env, variables...)
	}
	for _, text := range o.env {
		variable, err := envfile.ParseFlag(text)
		if err != nil {
			return settings, fmt.Errorf("--env: %w", err)
		}
		settings.Env = append(settings.Env, variable)
	}
	return settings, nil
}

func (o *options) planTests(cmd *cobra.Command, names []string) (*pipeline.Plan, error) {
	loaded, err := o.loadConfig(cmd)
	if err != nil {
		return nil, err
	}
	settings, err := o.runSettings()
	if err != nil {
		return nil, err
	}
	return pipeline.New(loaded, names, settings)
}
