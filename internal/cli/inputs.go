package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/lastrun"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/pkg/config"
)

func (o *options) loadConfig(cmd *cobra.Command) (*config.Pipeline, error) {
	return o.loadConfigUnder(cmd.Context(), cmd)
}

func (o *options) loadConfigUnder(ctx context.Context, cmd *cobra.Command) (*config.Pipeline, error) {
	choice := o.config
	choice.Stdin, choice.Env, choice.Command = cmd.InOrStdin(), environ(), cmd.Name()
	choice.KubeContext, choice.CurrentContext = o.where.Target.Context, sync.OnceValue(o.where.Target.ContextName)
	choice.NoAutoActivation, choice.NoPropagation = !o.autoActivation, !o.propagation
	// These commands tell what a plain verify would do.
	if slices.Contains([]string{"lint", "list", "doctor", "clean", shellCommand}, cmd.Name()) || cmd.Flags().Changed("tests") {
		choice.Command = "verify"
	}
	loaded, err := config.Load(ctx, choice)
	if err != nil {
		return nil, err
	}
	plan.Settings{Masker: o.masker, Environ: environ()}.HideSecrets(loaded)
	loaded.Warnings = append(loaded.Warnings, noEffectWarnings(cmd.Flags())...)
	if name := cmd.Name(); name != "verify" && slices.Contains(testNames(loaded), name) {
		loaded.Warnings = append(loaded.Warnings, fmt.Sprintf("this is the command %s; the test of that name is `verify -- %[1]s`", name))
	}
	if _, err := os.Stat("verify.yaml"); err == nil && loaded.File != "verify.yaml" && loaded.File == os.Getenv("SKAFFOLD_FILENAME") {
		loaded.Warnings = append(loaded.Warnings, "SKAFFOLD_FILENAME names "+loaded.File+", so verify.yaml is not read")
	}
	return loaded, nil
}

// loadOptionalConfig is for commands that take at most their cluster and needs from the config.
func (o *options) loadOptionalConfig(cmd *cobra.Command) (*config.Pipeline, error) {
	loaded, err := o.loadConfig(cmd)
	if errors.Is(err, config.ErrNotFound) {
		return &config.Pipeline{}, nil
	}
	return loaded, err
}

func (o *options) runSettings(ctx context.Context, cmd *cobra.Command, loaded *config.Pipeline) (settings plan.Settings, err error) {
	settings = o.settings
	settings.Environ = environ()
	if cmd.Flags().Changed("default-repo") {
		settings.DefaultRepo = &o.defaultRepo
	}
	if cmd.Flags().Changed("push") {
		settings.Build.Push = &o.push
	}
	if cmd.Flags().Changed("check-cluster-node-platforms") {
		settings.CheckNodePlatforms = &o.checkNodes
	}
	if cmd.Flags().Changed("status-check") {
		settings.StatusCheck = &o.statusCheck
	}
	if o.shellOnFailure {
		settings.ShellOnFailure = o.user
	}
	if cmd.Name() == "dev" {
		settings.Sync, settings.Warm = o.sync, settings.Warm || !cmd.Flags().Changed("warm")
	}
	settings.Build.NoCache = !o.cache
	settings.Build.Command = cmd.Name()
	settings.PortForward = o.forwardModes(cmd)
	if cmd.Name() == "dev" && !cmd.Flags().Changed("tail") {
		settings.Tail = !loaded.HasTests()
	}
	if settings.Env, err = o.readEnv(); err != nil {
		return settings, err
	}
	settings.HideSecrets(loaded)
	// Read once, so that the selection does not shrink from round to round.
	if o.rerunFailed && settings.Selection.Failed == nil {
		if o.settings.Selection.Failed, err = lastrun.Unpassed(loaded.File); err != nil {
			return settings, err
		}
		settings.Selection = o.settings.Selection
	}
	if err := o.manifests.readInto(&settings); err != nil {
		return settings, err
	}
	settings.OmitsModules = len(o.config.Modules) > 0
	settings.WillNotRun = !o.recording
	settings.Images, err = o.readImages(ctx, cmd)
	return settings, err
}

func (o *options) readEnv() ([]envfile.Var, error) {
	var env []envfile.Var
	for _, path := range o.envFiles {
		variables, err := envfile.Read(path)
		if err != nil {
			return nil, err
		}
		env = append(env, variables...)
	}
	for _, text := range o.envVars {
		variable, err := envfile.ParseFlag(text)
		if err != nil {
			return nil, fmt.Errorf("--env: %w", err)
		}
		env = append(env, variable)
	}
	return env, nil
}

func (o *options) readImages(ctx context.Context, cmd *cobra.Command) (images []image.Built, err error) {
	if o.builds == "-" && o.config.File == "-" {
		return nil, errors.New("-f and -a cannot both read stdin")
	}
	if o.builds != "" {
		if images, err = image.ReadBuilds(ctx, o.builds, cmd.InOrStdin()); err != nil {
			return nil, err
		}
	}
	for _, text := range o.images {
		built, err := image.ParseFlag(text)
		if err != nil {
			return nil, err
		}
		images = append(images, built)
	}
	return images, nil
}

// openEnv does nothing the second time, since a command has one Env for its whole life.
func (o *options) openEnv() (err error) {
	if o.env == nil {
		// A zero patience would be taken for the default.
		o.where.Patience = max(o.where.Patience, time.Nanosecond)
		o.env, err = engine.NewEnv(o.where)
	}
	return err
}
