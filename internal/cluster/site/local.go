// Package site finds out what a build must know of the cluster that will run its image:
// whether that is on this machine, what its nodes are, and whether it has a registry of its own.
package site

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Product is a program that runs a cluster on the user's own machine.
type Product string

// The products. The first three are also the names of their commands.
const (
	Kind           Product = "kind"
	K3d            Product = "k3d"
	Minikube       Product = "minikube"
	DockerDesktop  Product = "Docker Desktop"
	OrbStack       Product = "OrbStack"
	RancherDesktop Product = "Rancher Desktop"
	Colima         Product = "Colima"
	MicroK8s       Product = "MicroK8s"
)

// Local is a cluster on this machine. Its zero value stands for any other.
type Local struct {
	Product Product
	// Name is what the product's command calls the cluster. It is set for kind, k3d and minikube.
	Name string
}

// Recognize goes by the kubeconfig alone. The cluster's entry comes first, since users rename contexts.
func Recognize(contextName, clusterName string, entry clientcmdapi.Cluster) Local {
	if isWrittenByMinikube(entry) {
		return Local{Product: Minikube, Name: clusterName}
	}
	return cmp.Or(byName(clusterName), byName(contextName))
}

func byName(name string) Local {
	switch {
	case strings.HasPrefix(name, "kind-"):
		return Local{Product: Kind, Name: strings.TrimPrefix(name, "kind-")}
	case strings.HasPrefix(name, "k3d-"):
		return Local{Product: K3d, Name: strings.TrimPrefix(name, "k3d-")}
	case name == "minikube":
		return Local{Product: Minikube, Name: name}
	case name == "docker-desktop", name == "docker-for-desktop":
		return Local{Product: DockerDesktop}
	case name == "orbstack":
		return Local{Product: OrbStack}
	case name == "rancher-desktop":
		return Local{Product: RancherDesktop}
	case name == "colima", strings.HasPrefix(name, "colima-"):
		return Local{Product: Colima}
	case name == "microk8s", name == "microk8s-cluster":
		return Local{Product: MicroK8s}
	}
	return Local{}
}

// isWrittenByMinikube recognizes a profile of any name, by minikube's extension or by its certificate's folder.
func isWrittenByMinikube(entry clientcmdapi.Cluster) bool {
	if extension, isRaw := entry.Extensions["cluster_info"].(*runtime.Unknown); isRaw {
		var info struct{ Provider string }
		_ = json.Unmarshal(extension.Raw, &info) // another program's extension names no provider
		if info.Provider == "minikube.sigs.k8s.io" {
			return true
		}
	}
	return slices.Contains(strings.Split(filepath.ToSlash(entry.CertificateAuthority), "/"), ".minikube")
}
