package site

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/kube"
)

func TestWhichClustersAreLocal(t *testing.T) {
	const byMinikube = "extensions: [{name: cluster_info, extension: {provider: minikube.sigs.k8s.io, version: v1.38.0}}]"
	authority := filepath.Join(t.TempDir(), ".minikube", "ca.crt")
	if err := os.Mkdir(filepath.Dir(authority), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(authority, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		context, cluster, entry string
		want                    Local
	}{
		{"prod", "gke_acme_eu_prod", "", Local{}},
		{"kindly", "kindly", "extensions: [{name: cluster_info, extension: {provider: other}}]", Local{}},
		{"kind-dev", "kind-dev", "", Local{Kind, "dev"}},
		{"renamed", "kind-dev", "", Local{Kind, "dev"}},
		{"kind-renamed", "kind-dev", "", Local{Kind, "dev"}},
		{"k3d-dev", "other", "", Local{K3d, "dev"}},
		{"minikube", "minikube", "", Local{Minikube, "minikube"}},
		{"renamed", "team", byMinikube, Local{Minikube, "team"}},
		{"team", "team", "certificate-authority: " + authority, Local{Minikube, "team"}},
		{"docker-desktop", "docker-desktop", "", Local{Product: DockerDesktop}},
		{"orbstack", "orbstack", "", Local{Product: OrbStack}},
		{"rancher-desktop", "rancher-desktop", "", Local{Product: RancherDesktop}},
		{"colima", "colima", "", Local{Product: Colima}},
		{"colima-work", "colima-work", "", Local{Product: Colima}},
		{"microk8s", "microk8s-cluster", "", Local{Product: MicroK8s}},
	} {
		path := filepath.Join(t.TempDir(), "config")
		const format = "{current-context: %s, contexts: [{name: %[1]s, context: {cluster: %s}}], " +
			"clusters: [{name: %[2]s, cluster: {server: 'http://127.0.0.1:1', %s}}]}"
		if err := os.WriteFile(path, fmt.Appendf([]byte("# YAML\n"), format, c.context, c.cluster, c.entry), 0o600); err != nil {
			t.Fatal(err)
		}
		connection, err := kube.Target{Kubeconfig: path}.Resolve()
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := Of(connection.Context, connection); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestNodesAreSummedUp(t *testing.T) {
	node := func(architecture, runtime string) corev1.Node {
		info := corev1.NodeSystemInfo{OperatingSystem: "linux", Architecture: architecture, ContainerRuntimeVersion: runtime}
		return corev1.Node{Status: corev1.NodeStatus{NodeInfo: info}}
	}
	for want, nodes := range map[string][]corev1.Node{
		"{[linux/arm64] false} <nil>":            {node("arm64", "docker://28"), {}},
		"{[linux/amd64 linux/arm64] true} <nil>": {node("arm64", "containerd://2"), node("amd64", "docker://28"), node("arm64", "")},
		"{[] false} the cluster has none yet":    {{}},
	} {
		summary, err := sumUp(nodes)
		if got := fmt.Sprint(summary, " ", err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheRegistryThatAClusterAnnounces(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "{ } <nil>",
		"help: https://example.com":       "{ } <nil>",
		"host: localhost:5001\nhelp: see": "{localhost:5001 } <nil>",
		"host: localhost:1\nhostFromContainerRuntime: r:2\nhostFromClusterNetwork: s:3": "{localhost:1 r:2} <nil>",
		"host: [":                     "is not valid",
		"host: registry":              "no registry's host",
		"host: http://localhost:5001": "no registry's host",
	} {
		registry, err := parseRegistry(text)
		if got := fmt.Sprint(registry, " ", err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestARegistryWithTwoNames(t *testing.T) {
	registry := Registry{Host: "localhost:1", HostOnNodes: "r:2"}
	for here, there := range map[string]string{"localhost:1/app:1": "r:2/app:1", "localhost:10/app:1": "localhost:10/app:1", "app": "app"} {
		if registry.ForNodes(here) != there || registry.ForThisMachine(there) != here {
			t.Errorf("%s: got %s and back %s", here, registry.ForNodes(here), registry.ForThisMachine(there))
		}
		if one := (Registry{Host: registry.Host}); one.ForNodes(here) != here || one.ForThisMachine(here) != here {
			t.Errorf("%s is changed by a registry with one name", here)
		}
	}
}
