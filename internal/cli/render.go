package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/exit"
	"github.com/verify/verify/pkg/result"
)

func newRenderCommand(o *options) *cobra.Command {
	var tests bool
	cmd := &cobra.Command{
		Use:               "render [--tests [TEST...]]",
		Short:             "Print the application's manifests, or the tests' Jobs; needs no cluster, and builds nothing",
		ValidArgsFunction: o.complete(testNames),
		RunE: func(cmd *cobra.Command, names []string) error {
			if !tests && len(names) > 0 {
				return errors.New("the names of tests go with --tests")
			}
			plan, err := o.newPlan(cmd)
			if err != nil {
				return err
			}
			defer func() { printWarnings(cmd, plan.Warnings) }()
			if tests {
				if err := textfile.Join(plan.AddSteps(), plan.AddTests(names)); err != nil {
					return err
				}
				return plan.RenderJobs(cmd.OutOrStdout())
			}
			if err := plan.AddDeployment(engine.ToStay); err != nil {
				return err
			}
			return exit.With(exit.Trouble, plan.RenderApplication(cmd.Context(), cmd.OutOrStdout(), func(event result.Event) { cmd.PrintErrln("verify:", event.Text) }))
		},
	}
	cmd.Flags().BoolVar(&tests, "tests", false, "print the tests' Jobs")
	o.addPlanFlags(cmd.Flags())
	o.addSelectionFlags(cmd.Flags())
	return cmd
}
