package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verify/verify/pkg/config"
)

// complete offers names from the config. It never waits for a network or for stdin.
func (o *options) complete(names func(*config.Pipeline) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, given []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if applyEnvironment(cmd) != nil || o.config.File == "-" {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		o.config.Sync = config.SyncNever
		loaded, err := o.loadConfig(cmd)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return slices.DeleteFunc(names(loaded), func(name string) bool {
			return !strings.HasPrefix(name, prefix) || slices.Contains(given, name)
		}), cobra.ShellCompDirectiveNoFileComp
	}
}

func namesOf[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func testNames(p *config.Pipeline) []string {
	return namesOf(p.Tests, func(t config.Test) string { return t.Name })
}

func actionNames(p *config.Pipeline) []string {
	return namesOf(p.Actions, func(a config.Action) string { return a.Name })
}

func moduleNames(p *config.Pipeline) []string {
	return namesOf(p.Modules, func(m config.Module) string { return m.Name })
}

func profileNames(p *config.Pipeline) []string { return p.Profiles }
