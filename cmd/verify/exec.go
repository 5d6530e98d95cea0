package main

import (
	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/pipeline"
)

func newExecCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "exec ACTION",
		Short:             "Run one of the config's customActions",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: o.complete(actionNames),
		RunE: o.planAndRun(func(plan *pipeline.Plan, args []string) error {
			return inTurn(plan.AddAction(args[0]), plan.AddBuilds(pipeline.Used))
		}),
	}
	o.addPlanFlags(cmd.Flags())
	o.addRunFlags(cmd.Flags())
	return cmd
}
