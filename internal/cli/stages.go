package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/record"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/exit"
)

func newRunCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [TEST...]",
		Short: "Build, deploy, wait, test and undeploy",
		Long: `Builds the images, deploys the application, waits until it is ready, takes the setup
steps, runs the tests, takes the teardown steps, and removes what it created. Each
part starts as soon as its inputs exist.`,
		ValidArgsFunction: o.complete(testNames),
		RunE:              o.planAndRun(wholePipeline),
	}
	o.addTestFlags(cmd.Flags())
	o.manifests.addTo(cmd.Flags())
	return cmd
}

func wholePipeline(names []string) plan.Request {
	return plan.Request{
		Builds: plan.BuildPossible, Application: plan.DeployForRun, Steps: true, Tests: plan.Selected{Names: names}, WarnsOfUnusedImages: true,
	}
}

func newDeployCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy",
		Short: "Deploy the application and wait until it is ready, building what -a does not supply",
		Long: `Builds the images, deploys the application, waits until it is ready, and leaves it there,
as Skaffold's run does. With --tail or --port-forward it then stays attached until Ctrl-C.`,
		Args:   cobra.NoArgs,
		PreRun: func(cmd *cobra.Command, _ []string) { o.chooseAttachment(cmd) },
		RunE: o.planAndRun(func([]string) plan.Request {
			return plan.Request{Builds: plan.BuildUsed, Application: plan.DeployToStay, WarnsOfUnusedImages: true}
		}),
	}
	o.addPlanFlags(cmd.Flags())
	o.manifests.addTo(cmd.Flags())
	o.addBuildFlags(cmd.Flags())
	o.addRunFlags(cmd.Flags())
	o.addConfigRunFlags(cmd.Flags())
	o.addTailFlag(cmd.Flags())
	return cmd
}

func newDeleteCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete",
		Short: "Remove what `verify deploy` created",
		Args:  cobra.NoArgs,
		RunE:  o.planAndRun(func([]string) plan.Request { return plan.Request{Application: plan.Undeploy} }),
	}
	cmd.Flags().BoolVar(&o.settings.Force, "force", false, "also delete the objects and releases in the config that someone else created")
	o.addPatienceFlag(cmd.Flags())
	o.manifests.addTo(cmd.Flags())
	return cmd
}

func newBuildCommand(o *options) *cobra.Command {
	var (
		file  string
		quiet bool
	)
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Build the images",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := record.ClearBuilds(file); err != nil {
				return err
			}
			planned, err := o.newPlan(cmd, plan.Request{Builds: plan.BuildAll})
			if err != nil {
				return err
			}
			if info, err := os.Stat(filepath.Dir(file)); file != "" && (err != nil || !info.IsDir()) {
				return fmt.Errorf("--file-output: there is no folder %s", filepath.Dir(file))
			}
			data := mask.Bypass(cmd.OutOrStdout())
			if quiet {
				cmd.SetOut(cmd.ErrOrStderr())
			}
			if err := o.run(cmd, func() (*plan.Plan, error) { return planned, nil }); err != nil {
				return err
			}
			builds, err := json.Marshal(o.session.Builds(planned))
			if builds = append(builds, '\n'); err == nil && file != "" {
				err = atomicwriter.WriteFile(file, builds, 0o644)
			}
			if quiet {
				_, writeErr := data.Write(builds)
				err = errors.Join(err, writeErr)
			}
			return exit.With(exit.Trouble, err)
		},
	}
	cmd.Flags().StringVar(&file, "file-output", "", "a `file` for the built images, as the JSON that -a reads")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "print that JSON, and nothing else, on stdout")
	o.addRegistryFlags(cmd.Flags())
	o.addBuildFlags(cmd.Flags())
	return cmd
}
