package site

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/sys/memo"
)

// Nodes sums up a cluster's nodes. Its zero value says that nothing is known.
type Nodes struct {
	// Platforms are such as linux/arm64, in order and each once.
	Platforms []string
	// HaveOwnImages says that a node's runtime is not Docker, and so does not see the engine's images.
	HaveOwnImages bool
}

// Registry is the one that a cluster announces for its users' images, as in KEP-1755. Its zero value is none.
type Registry struct {
	// Host is where this machine reaches it.
	Host string `json:"host"`
	// HostOnNodes, if set, is where the nodes do.
	HostOnNodes string `json:"hostFromContainerRuntime"`
}

// ForNodes gives the reference under which the nodes can pull an image.
func (r Registry) ForNodes(reference string) string { return rehost(reference, r.Host, r.HostOnNodes) }

// ForThisMachine undoes ForNodes.
func (r Registry) ForThisMachine(reference string) string {
	return rehost(reference, r.HostOnNodes, r.Host)
}

// HasTwoNames reports whether no one reference serves both this machine and the nodes.
func (r Registry) HasTwoNames() bool { return r.HostOnNodes != "" && r.HostOnNodes != r.Host }

func rehost(reference, from, to string) string {
	path, isThere := strings.CutPrefix(reference, from+"/")
	if !isThere || to == "" {
		return reference
	}
	return to + "/" + path
}

// Surveyor asks a cluster, and remembers its answers for the command's life.
type Surveyor struct {
	// Client is nil if there is no cluster, of which nothing is then known.
	Client kubernetes.Interface

	nodes    memo.Value[Nodes]
	registry memo.Value[Registry]
}

// Of takes a nil connection for a context that cannot be used. It sends no request.
func Of(contextName string, connection *kube.Connection) (Local, *Surveyor) {
	if connection == nil {
		return byName(contextName), &Surveyor{}
	}
	clusterName, entry := connection.ClusterEntry()
	return Recognize(contextName, clusterName, entry), &Surveyor{Client: connection.Client}
}

// Nodes has the least patience, since a build can go on without the answer.
func (s *Surveyor) Nodes(ctx context.Context) (Nodes, error) {
	if s.Client == nil {
		return Nodes{}, nil
	}
	return s.nodes.Get(ctx, func(ctx context.Context) (Nodes, error) {
		list, err := kube.Fetch(ctx, kube.Retry{}, func(ctx context.Context) (*corev1.NodeList, error) {
			// The server's cache is recent enough, and much faster for a large cluster.
			return s.Client.CoreV1().Nodes().List(ctx, metav1.ListOptions{ResourceVersion: "0"})
		})
		if err != nil {
			return Nodes{}, err
		}
		return sumUp(list.Items)
	})
}

func sumUp(all []corev1.Node) (Nodes, error) {
	var nodes Nodes
	for _, node := range all {
		info := node.Status.NodeInfo
		if info.OperatingSystem == "" || info.Architecture == "" {
			continue // it has not reported yet
		}
		nodes.Platforms = append(nodes.Platforms, info.OperatingSystem+"/"+info.Architecture)
		nodes.HaveOwnImages = nodes.HaveOwnImages || !strings.HasPrefix(info.ContainerRuntimeVersion, "docker:")
	}
	if len(nodes.Platforms) == 0 {
		return Nodes{}, errors.New("the cluster has none yet")
	}
	slices.Sort(nodes.Platforms)
	nodes.Platforms = slices.Compact(nodes.Platforms)
	return nodes, nil
}

// Registry finds none if the user may not look.
func (s *Surveyor) Registry(ctx context.Context) (Registry, error) {
	if s.Client == nil {
		return Registry{}, nil
	}
	return s.registry.Get(ctx, func(ctx context.Context) (Registry, error) {
		configMap, err := kube.Fetch(ctx, kube.Retry{}, func(ctx context.Context) (*corev1.ConfigMap, error) {
			return s.Client.CoreV1().ConfigMaps(metav1.NamespacePublic).Get(ctx, "local-registry-hosting", metav1.GetOptions{})
		})
		if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			return Registry{}, nil
		}
		if err != nil {
			return Registry{}, err
		}
		return parseRegistry(configMap.Data["localRegistryHosting.v1"])
	})
}

func parseRegistry(text string) (Registry, error) {
	var registry Registry
	if err := yaml.Unmarshal([]byte(text), &registry); err != nil {
		return Registry{}, fmt.Errorf("kube-public/local-registry-hosting is not valid: %w", err)
	}
	// A cluster without a registry may publish only a link to its manual.
	if registry.Host == "" {
		return Registry{}, nil
	}
	for _, host := range []string{registry.Host, registry.HostOnNodes} {
		// Anything else would be taken for an account on Docker Hub.
		if host != "" && !image.NamesRegistry(host+"/image") {
			return Registry{}, fmt.Errorf("kube-public/local-registry-hosting names %q, which is no registry's host", host)
		}
	}
	return registry, nil
}
