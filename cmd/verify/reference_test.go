package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/generated"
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

// TestTheReference lists each flag once, under the commands that share it.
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
	note("every command", root.PersistentFlags())
	page.WriteString("\n## Commands\n\n| Command | Does |\n|---|---|\n")
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if !cmd.Hidden {
			fmt.Fprintf(&page, "| `%s` | %s |\n", strings.ReplaceAll(strings.TrimSuffix(cmd.UseLine(), " [flags]"), "|", `\|`), cmd.Short)
			note("`"+cmd.Name()+"`", cmd.LocalNonPersistentFlags())
		}
	}
	var groups []string
	byGroup := map[string][]string{}
	for _, row := range rows {
		group := strings.Join(users[row], ", ")
		if byGroup[group] = append(byGroup[group], row); len(byGroup[group]) == 1 {
			groups = append(groups, group)
		}
	}
	for _, group := range groups {
		fmt.Fprintf(&page, "\n## Flags of %s\n\n| Flag | |\n|---|---|\n%s\n", group, strings.Join(byGroup[group], "\n"))
	}
	generated.Check(t, "../../docs/cli.md", page.String())
}
