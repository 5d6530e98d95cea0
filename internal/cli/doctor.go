package cli

import (
	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine/plan"

	"github.com/verify/verify/internal/app/doctor"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/exit"
)

func newDoctorCommand(o *options) *cobra.Command {
	var printRole bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the cluster is fit to run this config",
		Long: `Checks the connection, version, namespace, PodSecurity level, mesh, quota and the
user's rights, and changes nothing. Exits 3 if a check fails. Without a config it
checks what a plain test needs.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			loaded, err := o.loadOptionalConfig(cmd)
			if err != nil {
				return err
			}
			planned, err := o.planFor(cmd, loaded, plan.Request{Steps: true, Tests: plan.Everything{}})
			if err != nil {
				return err
			}
			needs := doctor.Needs{Namespace: planned.Target.Namespace, Jobs: planned.Requires.Jobs, Events: o.settings.Events}
			if printRole {
				return doctor.PrintRoles(mask.Bypass(cmd.OutOrStdout()), needs)
			}
			cluster, err := o.env.Cluster()
			if err == nil && !doctor.Examine(cmd.Context(), cluster, needs, cmd.OutOrStdout()) {
				return exit.Trouble
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&printRole, "print-role", false, "print the least Role that this config needs; needs no cluster")
	cmd.Flags().BoolVar(&o.settings.Events, "events", false, "include what running with --events needs")
	o.addPlanFlags(cmd.Flags())
	return cmd
}
