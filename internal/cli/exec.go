package cli

import (
	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine/plan"
)

func newExecCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec ACTION",
		Short: "Run one of the config's customActions",
		Example: `  verify exec migrate                run the action named migrate
  verify exec seed --env ROWS=100    give it a variable`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: o.complete(actionNames),
		RunE: o.planAndRun(func(args []string) plan.Request {
			return plan.Request{Builds: plan.BuildUsed, Tests: plan.Action{Name: args[0]}}
		}),
	}
	o.addPlanFlags(cmd.Flags())
	o.addBuildFlags(cmd.Flags())
	o.addRunFlags(cmd.Flags())
	o.addConfigRunFlags(cmd.Flags())
	return cmd
}
