package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/app/doctor"
	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/sys/exit"
)

func newDoctorCommand(o *options) *cobra.Command {
	var printRole, testsOnly bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the cluster and your rights suffice for this config",
		Long: `Checks the connection, version, namespace, PodSecurity level, mesh, quota and the
user's rights, and changes nothing. Exits 3 if a check fails. Without a config it
checks what a plain test needs.`,
		Example: `  verify doctor -n ci           check that namespace
  verify doctor --print-role    print a Role for the account that CI uses`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			needs, err := o.needsOfConfig(cmd, testsOnly)
			if err != nil {
				return err
			}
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
	flags := cmd.Flags()
	flags.BoolVar(&printRole, "print-role", false, "print the RBAC Role that this config needs, and check nothing")
	flags.BoolVar(&testsOnly, "tests-only", false, "leave out the rights for deploying, which a plain verify does not need")
	flags.BoolVar(&o.settings.Events, "events", false, "include the rights that a run with --events needs")
	flags.BoolVar(&o.shellOnFailure, "shell-on-failure", false, "include the rights that --shell-on-failure and verify shell need")
	flags.BoolVar(&o.where.Ephemeral, "ephemeral-namespace", false, "include the rights that a run with --ephemeral-namespace needs")
	flags.StringSliceVar(&o.settings.WaitFor, "wait-for", nil, "include the rights that a run needs to wait for these `resources`")
	markAsOwn(flags, "events", "shell-on-failure", "ephemeral-namespace", "wait-for")
	o.addPlanFlags(flags)
	o.manifests.addTo(flags)
	return cmd
}

func (o *options) needsOfConfig(cmd *cobra.Command, testsOnly bool) (doctor.Needs, error) {
	loaded, err := o.loadOptionalConfig(cmd)
	if err != nil {
		return doctor.Needs{}, err
	}
	request := plan.Request{Steps: true, Tests: plan.Everything{}}
	if !testsOnly {
		request.Application = plan.CheckApplication
	}
	planned, err := o.planFor(cmd, loaded, request)
	if err != nil {
		return doctor.Needs{}, err
	}
	needs := doctor.Needs{
		Namespace: planned.Target.Namespace, IsEphemeral: planned.Target.IsEphemeral, Jobs: planned.Requires.Jobs, Events: o.settings.Events,
		Shell: o.shellOnFailure,
	}
	err = supervise.Interruptibly(cmd.Context(), func(ctx context.Context) (err error) {
		needs.Grants, err = planned.Rights(ctx, o.noteSink(cmd))
		return exit.With(exit.Trouble, err)
	})
	return needs, err
}
