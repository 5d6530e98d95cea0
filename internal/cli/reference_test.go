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

// reference collects the rows of the flags' tables, and the commands that have each.
type reference struct {
	rows  map[string][]string
	users map[string][]string
}

func (r reference) add(cmd *cobra.Command) {
	for _, group := range groupFlags(cmd) {
		title := group.title
		if title == ownFlagsTitle {
			title = cmd.CommandPath()
		}
		for _, flag := range group.flags {
			row := flagRow(flag)
			if r.users[row] == nil {
				r.rows[title] = append(r.rows[title], row)
			}
			r.users[row] = append(r.users[row], cmd.Name())
		}
	}
}

func TestTheReference(t *testing.T) {
	root := newRootCommand(&options{}, "verify")
	commands := slices.DeleteFunc(append([]*cobra.Command{root}, root.Commands()...), func(cmd *cobra.Command) bool { return cmd.Hidden })
	withFlags := slices.DeleteFunc(slices.Clone(commands), func(cmd *cobra.Command) bool { return !takesFlags(cmd) })
	all := reference{rows: map[string][]string{}, users: map[string][]string{}}
	for _, cmd := range withFlags {
		all.add(cmd)
	}

	var page strings.Builder
	for _, cmd := range commands {
		fmt.Fprintf(&page, "\n## %s\n\n%s.\n\n```\n%s\n\n%s\n```\n", cmd.CommandPath(), cmd.Short, cmd.UseLine(), cmd.Example)
		if rows := all.rows[cmd.CommandPath()]; len(rows) > 0 {
			fmt.Fprintf(&page, "\n| Flag | Meaning |\n|---|---|\n%s\n", strings.Join(rows, "\n"))
		}
	}
	for _, group := range sharedFlagGroups {
		fmt.Fprintf(&page, "\n## Flags: %s\n\n| Flag | Meaning | Used by |\n|---|---|---|\n", group.title)
		for _, row := range all.rows[group.title] {
			users := strings.Join(all.users[row], ", ")
			if len(all.users[row]) == len(withFlags) {
				users = "all"
			}
			fmt.Fprintf(&page, "%s %s |\n", row, users)
		}
	}
	generated.Check(t, "../../docs/cli.md", page.String())
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	root := newRootCommand(newOptions(), "verify")
	for _, cmd := range append(root.Commands(), root) {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		for line := range strings.Lines(cmd.Example) {
			_, typed, _ := strings.Cut(line, "verify ")
			typed, _, _ = strings.Cut(typed, "  ")
			picked, args, err := newRootCommand(newOptions(), "verify").Find(strings.Fields(typed))
			if err == nil {
				err = picked.ParseFlags(args)
			}
			if err != nil || picked.Name() != cmd.Name() {
				t.Errorf("%q runs %s: %v", line, picked.Name(), err)
			}
		}
	}
}

func TestAFlagOfSeveralCommandsIsInAGroup(t *testing.T) {
	root := newRootCommand(newOptions(), "verify")
	owners := map[string]string{}
	for _, cmd := range root.Commands() {
		if first := groupFlags(cmd)[0]; first.title == ownFlagsTitle {
			for _, flag := range first.flags {
				if other := owners[flag.Usage]; other != "" {
					t.Errorf("%s and %s both have --%s, and sharedFlagGroups lacks it", other, cmd.Name(), flag.Name)
				}
				owners[flag.Usage] = cmd.Name()
			}
		}
	}
}
