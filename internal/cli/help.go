package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpWidth is the column at which the flags' texts are wrapped.
const helpWidth = 100

// flagGroup is a heading in --help and in the manual.
type flagGroup struct {
	title string
	flags []*pflag.Flag
}

// ownFlagsTitle heads the flags that sharedFlagGroups does not name.
const ownFlagsTitle = "Flags"

// sharedFlagGroups are in the order in which they are shown, and so are their flags.
var sharedFlagGroups = []struct{ title, names string }{
	{"Selection", "filename profile module tags exclude rerun-failed"},
	{"Running tests", "env env-file args mode docker-network parallel fail-fast repeat fail-on-flaky timeout keep shell-on-failure warm " +
		"helper-image outputs-limit"},
	{"Build", "default-repo tag push platform build-artifacts images cache-artifacts insecure-registry check-cluster-node-platforms"},
	{"Deploy", "set set-value-file wait-for status-check route-delay port-forward tail"},
	{"Cluster", "namespace kube-context kubeconfig ephemeral-namespace ephemeral-prefix ephemeral-labels patience run-id " +
		"cluster server token as as-group certificate-authority tls-server-name insecure-skip-tls-verify"},
	{"Reports", "report-dir junit output logs event-log-file events termination-log verbosity"},
	{"Skaffold compatibility", "config skip-tests profile-auto-activation propagate-profiles remote-cache-dir sync-remote-cache " +
		"resource-selector-rules-file"},
}

const ownAnnotation = "own"

// markAsOwn is for flags that mean something else in this command than in the others.
func markAsOwn(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Annotations = map[string][]string{ownAnnotation: nil}
	}
}

// groupFlags leaves out the hidden flags, and the groups that have no other. The command's own come first.
func groupFlags(cmd *cobra.Command) []flagGroup {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.AddFlagSet(cmd.LocalFlags())
	all.AddFlagSet(cmd.InheritedFlags())

	groups := []flagGroup{{title: ownFlagsTitle}}
	isPlaced := map[string]bool{"help": true, "version": true}
	for _, shared := range sharedFlagGroups {
		group := flagGroup{title: shared.title}
		for name := range strings.FieldsSeq(shared.names) {
			if flag := all.Lookup(name); flag != nil && !flag.Hidden && !isOwn(flag) {
				group.flags, isPlaced[name] = append(group.flags, flag), true
			}
		}
		groups = append(groups, group)
	}
	all.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && !isPlaced[flag.Name] {
			groups[0].flags = append(groups[0].flags, flag)
		}
	})
	return slices.DeleteFunc(groups, func(group flagGroup) bool { return len(group.flags) == 0 })
}

func isOwn(flag *pflag.Flag) bool {
	_, marked := flag.Annotations[ownAnnotation]
	return marked
}

// printUsage follows a command's description in --help, and is cobra's UsageFunc.
func printUsage(cmd *cobra.Command) error {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&b, "  %s COMMAND [flags]\n", cmd.CommandPath())
	}
	if cmd.HasExample() {
		fmt.Fprintf(&b, "\nExamples:\n%s\n", cmd.Example)
	}
	writeCommands(&b, cmd)
	if takesFlags(cmd) {
		writeFlags(&b, cmd)
	}
	_, err := io.WriteString(cmd.OutOrStderr(), b.String())
	return err
}

func writeCommands(b *strings.Builder, parent *cobra.Command) {
	for _, group := range append(slices.Clone(parent.Groups()), &cobra.Group{Title: "Other commands"}) {
		title := "\n" + group.Title + ":\n"
		for _, cmd := range parent.Commands() {
			if cmd.GroupID == group.ID && cmd.IsAvailableCommand() {
				fmt.Fprintf(b, "%s  %-11s %s\n", title, cmd.Name(), cmd.Short)
				title = ""
			}
		}
	}
}

// takesFlags is false for a command that accepts the global flags, and has no use for them.
func takesFlags(cmd *cobra.Command) bool { return cmd.GroupID != "" || cmd.Name() == cmd.Root().Name() }

func writeFlags(b *strings.Builder, cmd *cobra.Command) {
	for _, group := range groupFlags(cmd) {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SortFlags = false
		for _, flag := range group.flags {
			flags.AddFlag(flag)
		}
		fmt.Fprintf(b, "\n%s:\n%s", group.title, flags.FlagUsagesWrapped(helpWidth))
	}
	b.WriteString("\nA flag can also be set by a variable, as --report-dir by VERIFY_REPORT_DIR.\n")
}
