package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/app/scaffold"
	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/pkg/config"
)

func newInitCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a verify.yaml for the project in this folder",
		Long: `Writes a verify.yaml that builds, deploys and tests the project in this folder. It reads the
Dockerfiles, Go programs, manifests, kustomizations, charts and test suites that it finds.
Beside a skaffold.yaml, it writes a config that requires that one. It never replaces a file.`,
		Example: `  verify init         write verify.yaml
  verify init -f -    only print it`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.writeFirstConfig(cmd) },
	}
}

func (o *options) writeFirstConfig(cmd *cobra.Command) error {
	file, err := scaffold.FileName(o.config.File)
	if err != nil {
		return err
	}
	first, err := scaffold.Compose(cmd.Context())
	if err != nil {
		return err
	}
	if file == "-" {
		_, err := io.WriteString(mask.Bypass(cmd.OutOrStdout()), first.Text)
		return err
	}
	if err := first.Write(file); err != nil {
		return err
	}

	var b strings.Builder
	fmt.Fprintf(&b, "Wrote %s, which\n", file)
	if first.Wraps != "" {
		fmt.Fprintf(&b, "  requires %s, and can add tests and keys to it\n", first.Wraps)
	}
	for _, line := range first.Summary {
		fmt.Fprintf(&b, "  %s\n", line)
	}
	if len(first.Doubts) > 0 {
		fmt.Fprintf(&b, "\nCheck these:\n  - %s\n", strings.Join(first.Doubts, "\n  - "))
	}
	fmt.Fprintf(&b, "\n%s\n", o.nextCommand(cmd, first, file))
	_, err = io.WriteString(cmd.OutOrStdout(), console.Clean(b.String()))
	return err
}

// nextCommand goes by the kubeconfig alone, so that a cluster which is down does not hold init up.
func (o *options) nextCommand(cmd *cobra.Command, first scaffold.Config, file string) string {
	flags := ""
	if file != "verify.yaml" && file != "verify.yml" {
		flags = " -f " + file
	}
	if first.Wraps != "" {
		return "Next:\n  verify lint" + flags
	}
	if o.typed["kube-context"] {
		flags += " --kube-context " + o.where.Target.Context
	}
	if o.typed["namespace"] {
		flags += " -n " + o.where.Namespace
	}
	if !first.UsesCluster {
		return "Next:\n  verify run" + flags
	}
	target, err := o.target(cmd, &config.Pipeline{})
	switch {
	case err != nil || target.Context == "":
		return "Next, once kubectl has a cluster (`kind create cluster` makes one):\n  verify run" + flags
	case first.BuildsForCluster && needsRepository(target.Context, target.Local):
		return fmt.Sprintf("Next, with a registry that you can push to and context %s can pull from:\n  verify run%s --default-repo REGISTRY/PROJECT",
			target.Context, flags)
	}
	return fmt.Sprintf("Next, in context %s:\n  verify run%s", target.Context, flags)
}

// needsRepository holds also for an image that names its registry, since a first run should not push to where the releases are.
func needsRepository(context string, local site.Local) bool {
	settings, _ := image.ReadSettings("", context) // the run says what is wrong with them
	_, repository, isSet := variableFor("run", &pflag.Flag{Name: "default-repo"})
	if !isSet {
		repository = settings.DefaultRepo
	}
	return repository == "" && !settings.IsLocalCluster(local != site.Local{})
}
