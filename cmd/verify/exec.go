package main

import "github.com/spf13/cobra"

func newExecCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "exec ACTION",
		Short:             "Run one of the config's customActions",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: o.complete(actionNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := o.newPlan(cmd)
			if err != nil {
				return err
			}
			if err := plan.AddAction(args[0]); err != nil {
				return err
			}
			return o.run(cmd, plan)
		},
	}
	o.addPlanFlags(cmd.Flags())
	o.addRunFlags(cmd.Flags())
	return cmd
}
