package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/pkg/config"
)

func newListCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tests, actions and profiles",
		Example: `  verify list               list all that the config has
  verify list -p staging    list it with a profile`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			loaded, err := o.loadConfig(cmd)
			if err != nil {
				return err
			}
			o.printWarnings(cmd, loaded.Warnings)
			_, err = fmt.Fprint(cmd.OutOrStdout(), console.Clean(plan.List(loaded, o.settings.Mode)))
			return err
		},
	}
	o.addModeFlag(cmd.Flags())
	return cmd
}

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the config's JSON Schema, for editors",
		Example: `  verify schema >verify.schema.json    save it for a YAML language server`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, err := config.Schema()
			if err == nil {
				_, err = fmt.Fprintf(mask.Bypass(cmd.OutOrStdout()), "%s\n", schema)
			}
			return err
		},
	}
}
