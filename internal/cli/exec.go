package cli

import (
	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine"
	"github.com/verify/verify/internal/source/textfile"
)

func newExecCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "exec ACTION",
		Short:             "Run one of the config's customActions",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: o.complete(actionNames),
		RunE: o.planAndRun(func(plan *engine.Plan, args []string) error {
			return textfile.Join(plan.AddAction(args[0]), plan.AddBuilds(engine.Used))
		}),
	}
	o.addPlanFlags(cmd.Flags())
	o.addBuildFlags(cmd.Flags())
	o.addRunFlags(cmd.Flags())
	o.addConfigRunFlags(cmd.Flags())
	return cmd
}
