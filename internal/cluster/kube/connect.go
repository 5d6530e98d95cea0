// Package kube is the thin shell around the Kubernetes API: connecting,
// retrying, and following objects.
package kube

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/kubernetes"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // kubeconfigs that use OIDC
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/verify/verify/internal/source/suggest"
)

// ErrNoCluster means that nothing says which cluster to use.
var ErrNoCluster = errors.New("no cluster is configured: there is no current kube context and this is not a pod; " +
	"set KUBECONFIG, or pass --kubeconfig or --kube-context")

// InCluster stands for the context of a pod's own cluster.
const InCluster = "in-cluster"

// Target picks a cluster. Empty fields have kubectl's defaults.
type Target struct {
	Kubeconfig string
	Context    string
}

// Connection is how to reach a Target.
type Connection struct {
	Config *rest.Config
	Client kubernetes.Interface
	// Context is the name of the kube context, or InCluster.
	Context string
	// Namespace is the context's, or the pod's own.
	Namespace string
	// Flags make a kubectl or verify command reach the same cluster later.
	Flags string
	// Kubeconfig is the file that the caller named, if any.
	Kubeconfig string
}

func (t Target) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = t.Kubeconfig, nil
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: t.Context})
}

// ContextName is the context that t selects, or empty if there is none.
func (t Target) ContextName() string {
	raw, _ := t.loader().RawConfig() // Resolve reports a broken kubeconfig, if a cluster is needed at all
	return cmp.Or(t.Context, raw.CurrentContext)
}

// Resolve reads the kubeconfig. It sends no request.
func (t Target) Resolve() (*Connection, error) {
	loader := t.loader()
	raw, err := loader.RawConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	name := cmp.Or(t.Context, raw.CurrentContext)
	if _, known := raw.Contexts[name]; name != "" && !known {
		return nil, fmt.Errorf("the kubeconfig has no context %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(raw.Contexts))))
	}
	connection := &Connection{Context: cmp.Or(name, InCluster), Flags: t.flags(name), Kubeconfig: t.Kubeconfig}
	if connection.Config, err = loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return nil, ErrNoCluster
	} else if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	if connection.Namespace, _, err = loader.Namespace(); err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	if connection.Client, err = NewClient(connection.Config); err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	// In a pod, client-go would prefer the pod's namespace to that of a context which names none.
	if name != "" && os.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		connection.Namespace = cmp.Or(raw.Contexts[name].Namespace, "default")
	}
	return connection, nil
}

func (t Target) flags(context string) string {
	var flags string
	if t.Kubeconfig != "" {
		flags += " --kubeconfig " + shellWord(t.Kubeconfig)
	}
	if context != "" {
		flags += " --context " + shellWord(context)
	}
	return strings.TrimSpace(flags)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// NewClient makes a client for use with Retry and Feed. It has no throttle of
// its own: the server's 429s are the better signal.
func NewClient(config *rest.Config) (kubernetes.Interface, error) {
	return kubernetes.NewForConfig(Tuned(config))
}

// Tuned is the config that NewClient uses, for other kinds of client.
func Tuned(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.QPS, config.Timeout = -1, 0
	config.UserAgent = cmp.Or(config.UserAgent, "verify")
	config.WarningHandlerWithContext = warningCollector{}
	config.Wrap(observeReplies(config))
	return config
}
