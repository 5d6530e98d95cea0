package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/sys/version"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the commit",
		Example: `  verify version    print them`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "verify", version.String())
			return err
		},
	}
}
