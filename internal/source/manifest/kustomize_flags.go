package manifest

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
)

// kustomizeOptions reads flags of `kustomize build`. As in Skaffold, one item may hold a flag and its value.
func kustomizeOptions(args []string) (*krusty.Options, error) {
	options := krusty.MakeDefaultOptions()
	var (
		helm      types.HelmConfig
		functions types.FnPluginLoadingOptions
	)
	flags := pflag.NewFlagSet("kustomize", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	// Kustomize 3 spelt its flags with underscores.
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	restrictor := flags.String("load-restrictor", "LoadRestrictionsRootOnly", "")
	reorder := flags.String("reorder", string(krusty.ReorderOptionNone), "")
	hasPlugins := flags.Bool("enable-alpha-plugins", false, "")
	flags.BoolVar(&options.AddManagedbyLabel, "enable-managedby-label", false, "")
	flags.BoolVar(&helm.Enabled, "enable-helm", false, "")
	flags.StringVar(&helm.Command, "helm-command", "helm", "")
	flags.StringVar(&helm.KubeVersion, "helm-kube-version", "", "")
	flags.StringArrayVar(&helm.ApiVersions, "helm-api-versions", nil, "")
	flags.BoolVar(&helm.Debug, "helm-debug", false, "")
	flags.BoolVar(&functions.EnableExec, "enable-exec", false, "")
	flags.BoolVar(&functions.Network, "network", false, "")
	flags.StringVar(&functions.NetworkName, "network-name", "bridge", "")
	flags.BoolVar(&functions.AsCurrentUser, "as-current-user", false, "")
	flags.StringArrayVar(&functions.Mounts, "mount", nil, "")
	flags.StringArrayVarP(&functions.Env, "env", "e", nil, "")
	flags.Bool("stack-trace", false, "")

	if err := flags.Parse(strings.Fields(strings.Join(args, " "))); err != nil {
		return nil, fmt.Errorf("kustomize's buildArgs are not supported: %w", err)
	}
	if flags.NArg() > 0 {
		return nil, fmt.Errorf("%s in kustomize's buildArgs is no flag", flags.Arg(0))
	}
	switch *restrictor {
	case "LoadRestrictionsRootOnly", "rootOnly":
	case "LoadRestrictionsNone", "none":
		options.LoadRestrictions = types.LoadRestrictionsNone
	default:
		return nil, fmt.Errorf("kustomize's --load-restrictor is LoadRestrictionsRootOnly or LoadRestrictionsNone, not %s", *restrictor)
	}
	options.Reorder = krusty.ReorderOption(*reorder)
	if options.Reorder != krusty.ReorderOptionNone && options.Reorder != krusty.ReorderOptionLegacy {
		return nil, fmt.Errorf("kustomize's --reorder is legacy or none, not %s", *reorder)
	}
	if *hasPlugins {
		options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
		options.PluginConfig.FnpLoadingOptions = functions
	}
	options.PluginConfig.HelmConfig = helm
	return options, nil
}
