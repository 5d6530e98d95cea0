package kube

import (
	"cmp"
	"path/filepath"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// ownEntry names the cluster and the user that stand for the connection flags. Other contexts may share those that the flags override.
const ownEntry = "verify-run"

// KubeconfigIn is the user's whole kubeconfig, with a current context that is this connection in that namespace.
// Its paths are absolute, so it can be written anywhere. It holds credentials.
func (c *Connection) KubeconfigIn(namespace string) *clientcmdapi.Config {
	config := c.raw.DeepCopy()
	context := cmp.Or(config.Contexts[c.Context], clientcmdapi.NewContext())
	context.Namespace = namespace
	config.Contexts[c.Context], config.CurrentContext = context, c.Context

	o := c.target.given()
	if c.inPod || o.changeCluster() {
		cluster := cmp.Or(config.Clusters[cmp.Or(o.Cluster, context.Cluster)].DeepCopy(), clientcmdapi.NewCluster())
		cluster.Server, cluster.TLSServerName, cluster.InsecureSkipTLSVerify = c.Config.Host, c.Config.ServerName, c.Config.Insecure
		cluster.CertificateAuthority, cluster.CertificateAuthorityData = absolute(c.Config.CAFile), c.Config.CAData
		config.Clusters[ownEntry], context.Cluster = cluster, ownEntry
	}
	if c.inPod || o.changeUser() {
		config.AuthInfos[ownEntry], context.AuthInfo = c.userWith(o), ownEntry
	}
	return config
}

func (c *Connection) userWith(o Overrides) *clientcmdapi.AuthInfo {
	user := cmp.Or(c.raw.AuthInfos[c.user].DeepCopy(), clientcmdapi.NewAuthInfo())
	if c.inPod {
		// The file, because the kubelet renews the token in it.
		user = &clientcmdapi.AuthInfo{TokenFile: c.Config.BearerTokenFile}
	}
	if o.Token != "" {
		user.Token, user.TokenFile = o.Token, ""
	}
	user.Impersonate = cmp.Or(o.User, user.Impersonate)
	if len(o.Groups) > 0 {
		user.ImpersonateGroups = o.Groups
	}
	return user
}

// UnreachableKubeconfig is for a target that Resolve has refused. With it a command fails, where it would otherwise
// reach the user's current context instead of the one that was asked for. It is nil if none was asked for.
func (t Target) UnreachableKubeconfig() *clientcmdapi.Config {
	o := t.given()
	if t.Kubeconfig == "" && t.Context == "" && !o.changeCluster() && !o.changeUser() {
		return nil
	}
	config, _ := t.loader().RawConfig() // a broken one gives no contexts
	config.CurrentContext = ""
	if config.Contexts[t.Context] == nil {
		// kubectl's error then names it.
		config.CurrentContext = t.chosenContext()
	}
	return &config
}

func (o Overrides) changeCluster() bool {
	return o.Cluster != "" || o.Server != "" || o.CAFile != "" || o.TLSServerName != "" || o.Insecure
}

func (o Overrides) changeUser() bool { return o.Token != "" || o.User != "" || len(o.Groups) > 0 }

// absolute leaves an empty path empty.
func absolute(path string) string {
	whole, err := filepath.Abs(path)
	if path == "" || err != nil {
		return path
	}
	return whole
}
