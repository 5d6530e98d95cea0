package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine/plan"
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
			request := plan.Request{Application: plan.DeployToStay}
			if tests {
				request = plan.Request{Steps: true, Tests: plan.Selected{Names: names}}
			}
			request.WarnsOfUnusedImages = true
			planned, err := o.newPlan(cmd, request)
			if err != nil {
				return err
			}
			printWarnings(cmd, planned.Warnings)
			tell := func(event result.Event) {
				if event.Kind == result.Warning {
					printWarnings(cmd, []string{event.Text})
				} else {
					cmd.PrintErrln("verify:", event.Text)
				}
			}
			if tests {
				return planned.RenderJobs(cmd.OutOrStdout(), tell)
			}
			err = planned.RenderApplication(cmd.Context(), cmd.OutOrStdout(), tell)
			if errors.Is(err, textfile.ErrLimit) {
				return exit.With(exit.BadInput, err)
			}
			return exit.With(exit.Trouble, err)
		},
	}
	cmd.Flags().BoolVar(&tests, "tests", false, "print the tests' Jobs")
	o.addPlanFlags(cmd.Flags())
	o.addSelectionFlags(cmd.Flags())
	return cmd
}
