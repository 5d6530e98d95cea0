//go:build integration

package integration

import (
	"cmp"
	"net"
	"net/url"
	"path/filepath"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/verify/verify/integration/faultproxy"
)

// throughRelay sends all the binary's connections to the API server through a relay. TLS and the credentials stay as they are.
func (p *project) throughRelay(roundTrip time.Duration) *faultproxy.Relay {
	config := must(clientcmd.LoadFromFile(p.kubeconfig))
	p.check(clientcmd.ResolveLocalPaths(config))
	p.check(clientcmdapi.MinifyConfig(config))
	cluster := config.Clusters[config.Contexts[config.CurrentContext].Cluster]
	server := must(url.Parse(cluster.Server))
	relay := must(faultproxy.StartRelay(net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), "443")), roundTrip))
	p.Cleanup(relay.Close)

	cluster.TLSServerName = cmp.Or(cluster.TLSServerName, server.Hostname())
	server.Host = relay.Address()
	cluster.Server = server.String()
	p.kubeconfig = filepath.Join(p.TempDir(), "kubeconfig")
	p.check(clientcmd.WriteToFile(*config, p.kubeconfig))
	return relay
}
