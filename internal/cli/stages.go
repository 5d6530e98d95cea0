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
		Short: "Build, deploy, test, and remove what was deployed",
		Long: `Builds the images, deploys the application, waits until it is ready, and runs the setup
steps, the tests and the teardown steps. It then removes what it created. Each part
starts as soon as its inputs exist.`,
		Example: `  verify run                                          run the whole pipeline
  verify run -d ghcr.io/acme                          push the images to that repository
  verify run smoke --keep failed                      run one test, and keep its Job if it fails
  verify run --ephemeral-namespace --junit out.xml    run in a new namespace, as in CI`,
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
		Short: "Build and deploy the application, and leave it running",
		Long: `Builds the images, deploys the application, waits until it is ready, and leaves it there,
as ` + "`skaffold run`" + ` does. Images that --build-artifacts or --images supply are not built.
With --tail or --port-forward it stays attached until Ctrl-C.`,
		Example: `  verify deploy                          build and deploy
  verify deploy -a builds.json           deploy the images of an earlier build
  verify deploy --port-forward --tail    stay attached, with ports and logs`,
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
		Example: `  verify delete               undo a deploy
  verify delete -n staging    undo one in that namespace`,
		Args: cobra.NoArgs,
		RunE: o.planAndRun(func([]string) plan.Request { return plan.Request{Application: plan.Undeploy} }),
	}
	cmd.Flags().BoolVar(&o.settings.Force, "force", false, "also delete the config's objects and releases that someone else created")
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
		Example: `  verify build                                              build every image
  verify build -d ghcr.io/acme --file-output builds.json    push them, and list them for -a`,
		Args: cobra.NoArgs,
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
			builds = append(builds, '\n')
			if err == nil && file != "" {
				err = atomicwriter.WriteFile(file, builds, 0o644)
			}
			if quiet {
				_, writeErr := data.Write(builds)
				err = errors.Join(err, writeErr)
			}
			return exit.With(exit.Trouble, err)
		},
	}
	cmd.Flags().StringVar(&file, "file-output", "", "write the built images to this `file`, as the JSON that --build-artifacts reads")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "print only the built images on stdout, as the JSON that --build-artifacts reads")
	o.addRegistryFlags(cmd.Flags())
	o.addBuildFlags(cmd.Flags())
	return cmd
}
