package main

import (
	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/pipeline"
	"github.com/verify/verify/internal/textfile"
)

func newExecCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "exec ACTION",
		Short:             "Run one of the config's customActions",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: o.complete(actionNames),
		RunE: o.planAndRun(func(plan *pipeline.Plan, args []string) error {
			return textfile.Join(plan.AddAction(args[0]), plan.AddBuilds(pipeline.Used))
		}),
	}
	o.addPlanFlags(cmd.Flags())
	o.addBuildFlags(cmd.Flags())
	o.addRunFlags(cmd.Flags())
	o.addConfigRunFlags(cmd.Flags())
	return cmd
}
