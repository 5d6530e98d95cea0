package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/source/textfile"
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
		RunE:              o.planAndRun(addWholePipeline),
	}
	o.addTestFlags(cmd.Flags())
	return cmd
}

func addWholePipeline(plan *engine.Plan, names []string) error {
	return textfile.Join(plan.AddDeployment(engine.ForTheRun), plan.AddSteps(), plan.AddTests(names), plan.AddBuilds(engine.Buildable))
}

func newDeployCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy",
		Short: "Deploy the application and wait until it is ready, building what -a does not supply",
		Args:  cobra.NoArgs,
		RunE: o.planAndRun(func(plan *engine.Plan, _ []string) error {
			return textfile.Join(plan.AddDeployment(engine.ToStay), plan.AddBuilds(engine.Used))
		}),
	}
	o.addPlanFlags(cmd.Flags())
	o.addBuildFlags(cmd.Flags())
	o.addRunFlags(cmd.Flags())
	o.addConfigRunFlags(cmd.Flags())
	return cmd
}

func newDeleteCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete",
		Short: "Remove what `verify deploy` created",
		Args:  cobra.NoArgs,
		RunE:  o.planAndRun(func(plan *engine.Plan, _ []string) error { return plan.AddDeployment(engine.Undeploying) }),
	}
	cmd.Flags().BoolVar(&o.settings.Force, "force", false, "also delete the objects and releases in the config that someone else created")
	o.addPatienceFlag(cmd.Flags())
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
			plan, err := o.newPlan(cmd)
			if err != nil {
				return err
			}
			if info, err := os.Stat(filepath.Dir(file)); file != "" && (err != nil || !info.IsDir()) {
				return fmt.Errorf("--file-output: there is no folder %s", filepath.Dir(file))
			}
			if err := plan.AddBuilds(engine.All); err != nil {
				return err
			}
			data := cmd.OutOrStdout()
			if quiet {
				cmd.SetOut(cmd.ErrOrStderr())
			}
			if err := o.run(cmd, func() (*engine.Plan, error) { return plan, nil }); err != nil {
				return err
			}
			builds, err := json.Marshal(plan.Builds())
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
