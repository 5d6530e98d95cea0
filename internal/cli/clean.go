package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/clean"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/docker/daemon"
	"github.com/verify/verify/internal/stage/deploy"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/config"
)

func newCleanCommand(o *options) *cobra.Command {
	var (
		choice        clean.Options
		allNamespaces bool
	)
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Remove what killed runs have left in the cluster or in Docker",
		Long: `Removes the Jobs, objects and Helm releases of runs that are provably dead: the run's
process was on this machine and has ended, or its heartbeat has stopped. Other runs are
listed and left alone, unless --run-id names one. It looks in Docker if the config runs
containers there, or with --mode local.`,
		Example: `  verify clean --dry-run             list what killed runs have left
  verify clean -A --older-than 1h    remove that in every namespace`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("run-id") && o.where.RunID == "" {
				return errors.New("--run-id is empty; leave the flag out to clean every dead run")
			}
			loaded, err := o.loadOptionalConfig(cmd)
			if err != nil {
				return err
			}
			choice.RunID = o.where.RunID
			inDocker := o.settings.Mode == executor.InDocker || plan.Uses(loaded, o.settings.Mode, executor.InDocker)
			if inDocker {
				err = cleanDocker(cmd, choice)
			}
			if !inDocker || plan.Uses(loaded, o.settings.Mode, executor.OnCluster) {
				err = errors.Join(o.cleanCluster(cmd, loaded, choice, allNamespaces), err)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&choice.DryRun, "dry-run", false, "list what would be removed, and remove nothing")
	flags.StringVar(&o.where.RunID, "run-id", "", "remove what the run with this `id` created, even without proof that it has ended")
	flags.Var((*durationFlag)(&choice.OlderThan), "older-than", "leave alone the runs that were active within this time")
	flags.BoolVarP(&allNamespaces, "all-namespaces", "A", false, "look in every namespace")
	markAsOwn(flags, "run-id")
	o.addPatienceFlag(flags)
	o.addModeFlag(flags)
	return cmd
}

func (o *options) cleanCluster(cmd *cobra.Command, loaded *config.Pipeline, choice clean.Options, allNamespaces bool) error {
	target, err := o.target(cmd, loaded)
	if err != nil {
		return err
	}
	cluster, err := o.env.Cluster()
	if err != nil {
		return err
	}
	if !allNamespaces {
		choice.Namespace, choice.NamespaceIsChosen = target.Namespace, target.NamespaceIsChosen
	}
	choice.Warn = func(text string) { cmd.PrintErrln("verify: warning:", text) }
	choice.CleanRelease = deploy.CleanRelease
	cmd.PrintErrf("verify: context %s, namespace %s\n", cluster.Context, cmp.Or(choice.Namespace, "(all)"))
	choice.Retry = kube.Retry{Patience: o.where.Patience, Stalled: func(err error) { cmd.PrintErrln("verify: retrying:", err) }}
	return exit.With(exit.Trouble, clean.Run(cmd.Context(), cluster, choice, cmd.OutOrStdout()))
}

func cleanDocker(cmd *cobra.Command, choice clean.Options) error {
	docker, err := daemon.Open(daemon.Options{})
	if err != nil {
		return exit.With(exit.Trouble, err)
	}
	defer docker.Close()
	return exit.With(exit.Trouble, clean.Docker(cmd.Context(), docker, choice, cmd.OutOrStdout()))
}
