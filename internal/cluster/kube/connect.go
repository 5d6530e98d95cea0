// Package kube is the thin shell around the Kubernetes API: connecting,
// retrying, and following objects.
package kube

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/kubernetes"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // kubeconfigs that use OIDC
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/verify/verify/internal/source/suggest"
)

// ErrNoCluster means that nothing says which cluster to use.
var ErrNoCluster = errors.New("no cluster is configured: there is no current kube context and this is not a pod; " +
	"set KUBECONFIG, or pass --kubeconfig or --kube-context")

// noCurrentContext is for a kubeconfig that offers those contexts and selects none, as that of GitLab's agent does.
// In a pod, kubectl would go on to that pod's own cluster, which for a CI runner is seldom the one that was meant.
type noCurrentContext []string

func (names noCurrentContext) Error() string {
	return fmt.Sprintf("no cluster is configured: the kubeconfig has no current context; choose one of %s with --kube-context, "+
		"or %s for the cluster of the pod that this runs in", strings.Join(names, ", "), InCluster)
}

func (noCurrentContext) Unwrap() error { return ErrNoCluster }

// These stand for the context of a Connection that has none.
const (
	// InCluster is for a pod's own cluster.
	InCluster = "in-cluster"
	// NoContext is for a cluster that only --server or --cluster names.
	NoContext = "(none)"
)

// Connection is how to reach a Target.
type Connection struct {
	Config *rest.Config
	Client kubernetes.Interface
	// Context is the name of the kube context, or InCluster, or NoContext.
	Context string
	// Namespace is the context's, or the pod's own.
	Namespace string
	// Flags make a kubectl or verify command reach the same cluster later. They hold no token.
	Flags string
	// Kubeconfig is the file that the caller named, if any.
	Kubeconfig string

	target Target
	// raw is the kubeconfig as it was read, without the overrides.
	raw clientcmdapi.Config
	// user is the name of the context's entry among the kubeconfig's users.
	user string
	// inPod says that Config comes from the pod that this process runs in.
	inPod bool
}

// Resolve reads the kubeconfig. It sends no request.
func (t Target) Resolve() (*Connection, error) {
	loader := t.loader()
	raw, err := loader.RawConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	name := cmp.Or(t.chosenContext(), raw.CurrentContext)
	if name == InCluster && raw.Contexts[name] == nil {
		name = ""
	}
	context, server, err := t.lookUp(raw, name)
	if err != nil {
		return nil, err
	}
	if server == "" && name == "" && t.Context != InCluster && len(raw.Contexts) > 0 {
		return nil, noCurrentContext(slices.Sorted(maps.Keys(raw.Contexts)))
	}

	c := &Connection{Flags: t.kubectlFlags(name), Kubeconfig: t.Kubeconfig, target: t, raw: raw, user: context.AuthInfo}
	// Where nothing names a server, kubectl's loader would try localhost:8080.
	if server == "" {
		c.Context, c.inPod = cmp.Or(name, InCluster), true
		c.Config, err = podConfig(t.given())
	} else {
		c.Context = cmp.Or(name, NoContext)
		c.Config, err = loader.ClientConfig()
	}
	if errors.Is(err, ErrNoCluster) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}

	// In a pod, the loader would prefer the pod's namespace to that of a context which names none.
	c.Namespace = cmp.Or(context.Namespace, "default")
	if c.Context == InCluster {
		c.Namespace, _, err = loader.Namespace()
		if err != nil {
			return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
		}
	}
	c.Client, err = NewClient(c.Config)
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	return c, nil
}

// lookUp finds the named context and the server to use. Each is empty if there is none.
func (t Target) lookUp(raw clientcmdapi.Config, name string) (context clientcmdapi.Context, server string, err error) {
	if found := raw.Contexts[name]; found != nil {
		context = *found
	} else if name != "" {
		hint := suggest.Hint(name, slices.Sorted(maps.Keys(raw.Contexts)))
		return context, "", fmt.Errorf("the kubeconfig has no context %q%s", name, hint)
	}

	o := t.given()
	if cluster := raw.Clusters[cmp.Or(o.Cluster, context.Cluster)]; cluster != nil {
		server = cluster.Server
	} else if o.Cluster != "" {
		hint := suggest.Hint(o.Cluster, slices.Sorted(maps.Keys(raw.Clusters)))
		return context, "", fmt.Errorf("the kubeconfig has no cluster %q%s", o.Cluster, hint)
	}
	server = cmp.Or(o.Server, server)
	if server == "" && o.Cluster != "" {
		return context, "", fmt.Errorf("cluster %q of the kubeconfig has no server", o.Cluster)
	}
	return context, server, nil
}

// podConfig is the pod's own account with the overrides. client-go's fallback to that account would drop --as without a word.
func podConfig(o Overrides) (*rest.Config, error) {
	config, err := rest.InClusterConfig()
	if errors.Is(err, rest.ErrNotInCluster) || errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoCluster
	}
	if err != nil {
		return nil, err
	}
	o.applyTo(config)
	return config, nil
}

func (o Overrides) applyTo(config *rest.Config) {
	if o.Token != "" {
		config.BearerToken, config.BearerTokenFile = o.Token, ""
	}
	if o.CAFile != "" || o.Insecure {
		config.CAFile, config.Insecure = o.CAFile, o.Insecure
	}
	config.ServerName = o.TLSServerName
	config.Impersonate = rest.ImpersonationConfig{UserName: o.User, Groups: o.Groups}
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
	if config.ExecProvider != nil {
		return withLoginGate(config)
	}
	return config
}
