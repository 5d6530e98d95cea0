package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/cli/supervise"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/sys/exit"
)

func newRenderCommand(o *options) *cobra.Command {
	var tests bool
	cmd := &cobra.Command{
		Use:   "render [--tests [TEST...]]",
		Short: "Print the application's manifests or the tests' Jobs, without building",
		Example: `  verify render -a builds.json    print the manifests with those images
  verify render --tests smoke     print one test's Job`,
		ValidArgsFunction: o.complete(testNames),
		RunE: func(cmd *cobra.Command, names []string) error {
			if !tests && len(names) > 0 {
				return errors.New("the names of tests go with --tests")
			}
			request := plan.Request{Application: plan.RenderApplication}
			if tests {
				request = plan.Request{Steps: true, Tests: plan.Selected{Names: names}}
			}
			request.WarnsOfUnusedImages = true
			planned, err := o.newPlan(cmd, request)
			if err != nil {
				return err
			}
			o.printWarnings(cmd, planned.Warnings)
			return o.render(cmd, planned, tests)
		},
	}
	cmd.Flags().BoolVar(&tests, "tests", false, "print the tests' Jobs in place of the application's manifests")
	o.addPlanFlags(cmd.Flags())
	o.manifests.addTo(cmd.Flags())
	o.addSelectionFlags(cmd.Flags())
	return cmd
}

// render leaves secrets in the manifests, which are data: masked ones would deploy stars.
func (o *options) render(cmd *cobra.Command, planned *plan.Plan, tests bool) error {
	var manifests strings.Builder
	sink := o.noteSink(cmd)
	err := supervise.Interruptibly(cmd.Context(), func(ctx context.Context) error {
		if tests {
			return planned.RenderJobs(&manifests, sink)
		}
		err := planned.RenderApplication(ctx, &manifests, sink)
		if errors.Is(err, textfile.ErrLimit) {
			return exit.With(exit.BadInput, err)
		}
		return exit.With(exit.Trouble, err)
	})
	if err != nil {
		return err
	}
	if o.masker.Finds(manifests.String()) {
		sink.Warnf("these manifests hold a secret, which is not masked; keep them out of logs")
	}
	_, err = io.WriteString(mask.Bypass(cmd.OutOrStdout()), manifests.String())
	return exit.With(exit.Trouble, err)
}
