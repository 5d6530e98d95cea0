package kube

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/tools/clientcmd"
)

// Target picks a cluster and a user. Empty fields have kubectl's defaults.
type Target struct {
	Kubeconfig string
	Context    string

	// A pointer keeps a Target comparable, and its token out of anything that prints one.
	overrides *overrides
}

// overrides are kubectl's flags that take the place of what the kubeconfig says.
type overrides struct {
	cluster, server       string
	caFile, tlsServerName string
	insecure              bool
	token, user           string
	groups                []string
}

const overrideAnnotation = "kubeconfig-override"

// AddFlags binds the connection's flags to t.
func (t *Target) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&t.Kubeconfig, "kubeconfig", "", "the kubeconfig `file`")
	flags.StringVar(&t.Context, "kube-context", "", "the kube `context`; --context works too")

	if t.overrides == nil {
		t.overrides = &overrides{}
	}
	o := t.overrides
	own := pflag.NewFlagSet("overrides", pflag.ContinueOnError)
	own.StringVar(&o.cluster, "cluster", "", "the `name` of a cluster in the kubeconfig, to use in place of the context's")
	own.StringVar(&o.server, "server", "", "the API server's `URL`")
	own.StringVar(&o.caFile, "certificate-authority", "", "the `file` of the CA that signed the API server's certificate")
	own.StringVar(&o.tlsServerName, "tls-server-name", "", "the `name` to expect in the API server's certificate")
	own.BoolVar(&o.insecure, "insecure-skip-tls-verify", false, "accept any certificate from the API server")
	own.StringVar(&o.token, "token", "", "a bearer `token` for the API server; VERIFY_KUBE_TOKEN keeps it off the command line")
	own.StringVar(&o.user, "as", "", "the `user` to impersonate")
	own.StringArrayVar(&o.groups, "as-group", nil, "a `group` to impersonate; may be repeated")
	own.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{overrideAnnotation: nil}
		flags.AddFlag(flag)
	})
}

// IsOverrideFlag reports whether the flag is one of kubectl's that override the kubeconfig, such as --server.
func IsOverrideFlag(flag *pflag.Flag) bool {
	_, marked := flag.Annotations[overrideAnnotation]
	return marked
}

// given returns the overrides, which are empty for a Target that has no flags.
func (t Target) given() overrides {
	if t.overrides == nil {
		return overrides{}
	}
	return *t.overrides
}

// chosenContext is the context that the caller named, if any.
func (t Target) chosenContext() string {
	if t.Context == NoContext {
		return ""
	}
	return t.Context
}

// loader reads the kubeconfig and applies the flags to it, as kubectl does.
func (t Target) loader() clientcmd.ClientConfig {
	o := t.given()
	flags := genericclioptions.ConfigFlags{
		KubeConfig: &t.Kubeconfig, Context: new(t.chosenContext()),
		ClusterName: &o.cluster, APIServer: &o.server,
		CAFile: &o.caFile, TLSServerName: &o.tlsServerName, Insecure: &o.insecure,
		BearerToken: &o.token, Impersonate: &o.user, ImpersonateGroup: &o.groups,
	}
	loader := flags.ToRawKubeConfigLoader()
	if rules, ok := loader.ConfigAccess().(*clientcmd.ClientConfigLoadingRules); ok {
		rules.MigrationRules = nil // they would write to the user's ~/.kube
	}
	return loader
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
	args.add("--cluster", o.cluster)
	args.add("--server", o.server)
	args.add("--certificate-authority", o.caFile)
	args.add("--tls-server-name", o.tlsServerName)
	if o.insecure {
		args = append(args, "--insecure-skip-tls-verify")
	}
	args.add("--as", o.user)
	args.add("--as-group", o.groups...)
	return ShellJoin(args)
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

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellJoin makes a line that a shell splits into these words again.
func ShellJoin(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
