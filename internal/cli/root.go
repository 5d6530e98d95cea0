package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/verify/verify/internal/cli/debuglog"
	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/sys/version"
)

func newRootCommand(o *options, program string) *cobra.Command {
	root := newVerifyCommand(o)
	root.Version = version.String()
	if strings.HasPrefix(filepath.Base(program), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl verify"}
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		o.typed = changedFlags(cmd.Flags())
		if err := applyEnvironment(cmd); err != nil && cmd.Name() != cobra.ShellCompRequestCmd {
			return err
		}
		o.masker.Add(o.where.Target.Token())
		return debuglog.Route(cmd.ErrOrStderr(), o.logLevel)
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.SetGlobalNormalizationFunc(flagAliases)
	o.addGlobalFlags(root.PersistentFlags())
	cobra.CheckErr(errors.Join(
		root.RegisterFlagCompletionFunc("profile", o.complete(profileNames)), root.RegisterFlagCompletionFunc("module", o.complete(moduleNames))))

	// So that `skaffold verify` needs only its first word changed.
	again := newVerifyCommand(o)
	again.Hidden = true
	root.AddCommand(again, newSchemaCommand(), newVersionCommand())
	addCommands(root, o)
	root.SetUsageFunc(printUsage)
	return root
}

func addCommands(root *cobra.Command, o *options) {
	addGroup := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	run := newRunCommand(o)
	addGroup("Run a pipeline", newInitCommand(o), run, newDevCommand(o))
	addGroup("Run one part", newBuildCommand(o), newDeployCommand(o), newDeleteCommand(o), newExecCommand(o), newJobCommand(o))
	addGroup("Look and repair", newListCommand(o), newLintCommand(o), newRenderCommand(o), newDoctorCommand(o), newShellCommand(o),
		newCleanCommand(o))

	borrowCommonFlags(root, run)
	for _, cmd := range root.Commands() {
		if !slices.Contains([]string{"init", "job", "clean", "schema", "version"}, cmd.Name()) {
			borrowCommonFlags(cmd, run)
		}
	}
}

func newVerifyCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [TEST...]",
		Short: "Run the tests against what is deployed already",
		Long: `verify builds images, deploys them to Kubernetes, tests them, and removes what it created.
To start, run ` + "`verify init` and then `verify run`" + `.

With no command, it runs the tests of verify.yaml or skaffold.yaml against what is deployed
already, and builds only the images that the tests need.

Exit codes:
  0      every selected test passed
  1      a test ran and failed
  2      bad flags, config or manifest, or no test selected; nothing was created
  3      no test failed, but something could not be built, deployed, started, judged or removed
  128+n  stopped by signal n, after cleaning up`,
		Example: `  verify                                 run every test
  verify smoke -n staging                run one test, and those that it needs
  verify 'api-*' --report-dir reports    run the tests that match, and write reports
  verify -- render                       run a test that is named like a command`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: o.complete(testNames),
		RunE: explainingSkaffoldCommands(o.planAndRun(func(names []string) plan.Request {
			return plan.Request{Builds: plan.BuildUsed, Steps: true, Tests: plan.Selected{Names: names}}
		})),
	}
	o.addTestFlags(cmd.Flags())
	return cmd
}

func (o *options) printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		o.printNote(cmd, "warning: "+warning)
	}
}

// printNote is for a line that is printed outside a run.
func (o *options) printNote(cmd *cobra.Command, text string) {
	// Masked first, since cleaning changes how a secret is spelt.
	cmd.PrintErrln(console.Clean(o.masker.Text("verify: " + text)))
}
