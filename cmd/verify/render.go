package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newRenderCommand(o *options) *cobra.Command {
	var tests bool
	cmd := &cobra.Command{
		Use:               "render --tests [TEST...]",
		Short:             "Print the Jobs that the tests would run as; needs no cluster",
		ValidArgsFunction: o.complete(testNames),
		RunE: func(cmd *cobra.Command, names []string) error {
			if !tests {
				return errors.New("render needs --tests: it prints the tests' Jobs, not the application's manifests")
			}
			plan, err := o.planTests(cmd, names)
			if err != nil {
				return err
			}
			err = plan.RenderJobs(cmd.OutOrStdout())
			printWarnings(cmd, plan.Warnings)
			return err
		},
	}
	cmd.Flags().BoolVar(&tests, "tests", false, "print the tests' Jobs")
	o.addPlanFlags(cmd.Flags())
	return cmd
}
