package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/testkit/generated"
)

func flagRow(flag *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(flag)
	name := strings.TrimSpace("--" + flag.Name + " " + value)
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return fmt.Sprintf("| `%s` | %s |", strings.ReplaceAll(name, "|", `\|`), usage)
}

// TestTheReference lists each flag once, with the commands that share it.
func TestTheReference(t *testing.T) {
	root := newRootCommand(&options{}, "verify")
	var (
		page  strings.Builder
		rows  []string
		users = map[string][]string{}
	)
	note := func(user string, flags *pflag.FlagSet) {
		flags.VisitAll(func(flag *pflag.Flag) {
			if row := flagRow(flag); !flag.Hidden {
				if users[row] = append(users[row], user); len(users[row]) == 1 {
					rows = append(rows, row)
				}
			}
		})
	}
	note("all", root.PersistentFlags())
	page.WriteString("\n## Commands\n\n| Command | Does |\n|---|---|\n")
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if !cmd.Hidden {
			fmt.Fprintf(&page, "| `%s` | %s |\n", strings.ReplaceAll(strings.TrimSuffix(cmd.UseLine(), " [flags]"), "|", `\|`), cmd.Short)
			note(cmd.Name(), cmd.LocalNonPersistentFlags())
		}
	}
	fromLongName := func(row string) string { _, rest, _ := strings.Cut(row, "--"); return rest }
	slices.SortStableFunc(rows, func(a, b string) int { return strings.Compare(fromLongName(a), fromLongName(b)) })
	page.WriteString("\n## Flags\n\n| Flag | Sets | Of |\n|---|---|---|\n")
	for _, row := range rows {
		fmt.Fprintf(&page, "%s %s |\n", row, strings.Join(users[row], ", "))
	}
	generated.Check(t, "../../docs/cli.md", page.String())
}
