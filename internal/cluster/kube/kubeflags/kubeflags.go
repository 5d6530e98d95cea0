// Package kubeflags gives a kube.Target kubectl's connection flags. It is apart
// from kube because cli-runtime brings cobra, which the public packages must not need.
package kubeflags

import (
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/verify/verify/internal/cluster/kube"
)

const overrideAnnotation = "kubeconfig-override"

// Bind adds the connection's flags, and has them set the target.
func Bind(flags *pflag.FlagSet, target *kube.Target) {
	flags.StringVar(&target.Kubeconfig, "kubeconfig", "", "the kubeconfig `file` (default $KUBECONFIG, else ~/.kube/config)")
	flags.StringVar(&target.Context, "kube-context", "", "the kubeconfig's `context` to use; --context works too")

	o := &kube.Overrides{}
	o.Loader = func(kubeconfig, context string) clientcmd.ClientConfig { return loader(kubeconfig, context, o) }
	target.Override(o)

	own := pflag.NewFlagSet("overrides", pflag.ContinueOnError)
	own.StringVar(&o.Cluster, "cluster", "", "the `name` of a cluster in the kubeconfig, to use in place of the context's")
	own.StringVar(&o.Server, "server", "", "the API server's `URL`, in place of the kubeconfig's")
	own.StringVar(&o.CAFile, "certificate-authority", "", "the `file` of the CA that signed the API server's certificate")
	own.StringVar(&o.TLSServerName, "tls-server-name", "", "the `name` to expect in the API server's certificate")
	own.BoolVar(&o.Insecure, "insecure-skip-tls-verify", false, "accept any certificate from the API server")
	own.StringVar(&o.Token, "token", "", "a bearer `token` for the API server; VERIFY_KUBE_TOKEN keeps it off the command line")
	own.StringVar(&o.User, "as", "", "the `user` to impersonate")
	own.StringArrayVar(&o.Groups, "as-group", nil, "a `group` to impersonate; may be repeated")
	own.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{overrideAnnotation: nil}
		flags.AddFlag(flag)
	})
}

// IsOverride reports whether the flag is one of kubectl's that override the kubeconfig, such as --server.
func IsOverride(flag *pflag.Flag) bool {
	_, marked := flag.Annotations[overrideAnnotation]
	return marked
}

// loader reads the kubeconfig and applies the flags to it, as kubectl does.
func loader(kubeconfig, context string, o *kube.Overrides) clientcmd.ClientConfig {
	flags := genericclioptions.ConfigFlags{
		KubeConfig: &kubeconfig, Context: &context,
		ClusterName: &o.Cluster, APIServer: &o.Server,
		CAFile: &o.CAFile, TLSServerName: &o.TLSServerName, Insecure: &o.Insecure,
		BearerToken: &o.Token, Impersonate: &o.User, ImpersonateGroup: &o.Groups,
	}
	return flags.ToRawKubeConfigLoader()
}
