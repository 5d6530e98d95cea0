package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/pkg/config"
)

func newLintCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Check the config and the files that it names",
		Example: `  verify lint               check the config
  verify lint -p staging    check it with a profile`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.lint(cmd) },
	}
	o.addPlanFlags(cmd.Flags())
	o.manifests.addTo(cmd.Flags())
	return cmd
}

func (o *options) lint(cmd *cobra.Command) error {
	everything := plan.Request{Builds: plan.CheckBuilds, Application: plan.CheckApplication, Steps: true, Tests: plan.Everything{}}
	everything.WarnsOfUnusedImages = true
	var unhonoured string
	planned, err := o.planInterruptibly(cmd, func(ctx context.Context) (*plan.Plan, error) {
		loaded, err := o.loadConfigUnder(ctx, cmd)
		if err != nil {
			return nil, err
		}
		unhonoured = describeKeys("These keys have no effect here:", config.Ignored, loaded.Unhonoured) +
			describeKeys("verify cannot do what these keys ask for:", config.Refused, loaded.Unhonoured)
		return o.makePlan(ctx, cmd, loaded, everything)
	})
	if err != nil {
		return fmt.Errorf("%w%s", err, unhonoured)
	}

	o.printWarnings(cmd, planned.Warnings)
	loaded := planned.Config
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is valid (tests: %d, actions: %d)\n", loaded.File, len(loaded.Tests), len(loaded.Actions))
	if unhonoured != "" {
		cmd.PrintErrln(console.Clean(o.masker.Text(strings.TrimPrefix(unhonoured, "\n"))))
	}
	return err
}

// describeKeys gives a line to each key of that use, however often it is written. Each line follows a newline.
func describeKeys(heading string, use config.Use, keys []config.WrittenKey) string {
	var firsts []config.WrittenKey
	count := map[string]int{}
	for _, key := range keys {
		if key.Use != use {
			continue
		}
		if count[key.Path] == 0 {
			firsts = append(firsts, key)
		}
		count[key.Path]++
	}
	if len(firsts) == 0 {
		return ""
	}

	lines := []string{"", heading}
	for _, key := range firsts {
		place := fmt.Sprintf("%s:%d", key.File, key.Line)
		if key.Profile != "" {
			place += " in profile " + key.Profile
		}
		if others := count[key.Path] - 1; others > 0 {
			place += fmt.Sprintf(" and %d more", others)
		}
		lines = append(lines, fmt.Sprintf("  %s (%s): %s", key.Path, place, key.Doc))
	}
	return strings.Join(lines, "\n")
}
