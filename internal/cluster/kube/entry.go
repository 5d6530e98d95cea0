package kube

import (
	"cmp"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// ClusterEntry is what the kubeconfig says of the connection's cluster, and the name that it has there. Both may be empty.
func (c *Connection) ClusterEntry() (name string, entry clientcmdapi.Cluster) {
	context := cmp.Or(c.raw.Contexts[c.Context], clientcmdapi.NewContext())
	name = cmp.Or(c.target.given().Cluster, context.Cluster)
	return name, *cmp.Or(c.raw.Clusters[name], clientcmdapi.NewCluster())
}
