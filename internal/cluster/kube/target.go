package kube

import (
	"cmp"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/verify/verify/internal/sys/shell"
)

// Target picks a cluster and a user. Empty fields have kubectl's defaults.
type Target struct {
	Kubeconfig string
	Context    string

	// A pointer keeps a Target comparable, and its token out of anything that prints one.
	overrides *Overrides
}

// Overrides are kubectl's flags that take the place of what the kubeconfig says. Package kubeflags makes them.
type Overrides struct {
	Cluster, Server       string
	CAFile, TLSServerName string
	Insecure              bool
	Token, User           string
	Groups                []string
	// Loader reads a kubeconfig with all of these applied.
	Loader func(kubeconfig, context string) clientcmd.ClientConfig
}

// Override makes t, and later copies of it, follow o.
func (t *Target) Override(o *Overrides) { t.overrides = o }

// given returns the overrides, which are empty for a Target that has no flags.
func (t Target) given() Overrides {
	if t.overrides == nil {
		return Overrides{}
	}
	return *t.overrides
}

// Token is the bearer token that the caller gave, if any.
func (t Target) Token() string { return t.given().Token }

// chosenContext is the context that the caller named, if any.
func (t Target) chosenContext() string {
	if t.Context == NoContext {
		return ""
	}
	return t.Context
}

func (t Target) loader() clientcmd.ClientConfig {
	load := plainLoader
	if t.overrides != nil {
		load = t.overrides.Loader
	}
	loader := load(t.Kubeconfig, t.chosenContext())
	if rules, ok := loader.ConfigAccess().(*clientcmd.ClientConfigLoadingRules); ok {
		rules.MigrationRules = nil // they would write to the user's ~/.kube
	}
	return loader
}

func plainLoader(kubeconfig, context string) clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: context})
}

// ContextName is the context that t selects, or empty if there is none.
func (t Target) ContextName() string {
	raw, _ := t.loader().RawConfig() // Resolve reports a broken kubeconfig, if a cluster is needed at all
	return cmp.Or(t.chosenContext(), raw.CurrentContext)
}

// kubectlFlags repeat the target, without its token, for a command that the user is shown.
func (t Target) kubectlFlags(context string) string {
	o := t.given()
	var args arguments
	args.add("--kubeconfig", t.Kubeconfig)
	args.add("--context", context)
	args.add("--cluster", o.Cluster)
	args.add("--server", o.Server)
	args.add("--certificate-authority", o.CAFile)
	args.add("--tls-server-name", o.TLSServerName)
	if o.Insecure {
		args = append(args, "--insecure-skip-tls-verify")
	}
	args.add("--as", o.User)
	args.add("--as-group", o.Groups...)
	return shell.Join(args...)
}

type arguments []string

// add appends the flag once for each value that is not empty.
func (a *arguments) add(flag string, values ...string) {
	for _, value := range values {
		if value != "" {
			*a = append(*a, flag, value)
		}
	}
}
