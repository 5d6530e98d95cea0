package kube

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// HelmAccess is what makes one helm command use a Connection.
type HelmAccess struct {
	Flags []string
	// Env may hold a token, and must not be shown.
	Env []string

	folder string
}

// HelmFlags are for a helm command that the user is shown. They hold no token.
func (c *Connection) HelmFlags() []string { return c.helmFlags(c.Kubeconfig) }

func (c *Connection) helmFlags(kubeconfig string) []string {
	o := c.target.given()
	var args arguments
	if c.Context != InCluster && c.Context != NoContext {
		args.add("--kube-context", c.Context)
	}
	args.add("--kubeconfig", kubeconfig)
	// Helm has no --cluster, so that cluster's address is spelt out.
	if o.Cluster != "" || o.Server != "" {
		args.add("--kube-apiserver", c.Config.Host)
		o.CAFile, o.TLSServerName = c.Config.CAFile, c.Config.ServerName
	}
	args.add("--kube-ca-file", o.CAFile)
	args.add("--kube-tls-server-name", o.TLSServerName)
	if o.Insecure {
		args = append(args, "--kube-insecure-skip-tls-verify")
	}
	args.add("--kube-as-user", o.User)
	args.add("--kube-as-group", o.Groups...)
	return args
}

// HelmAccess makes helm reach the same cluster as the same user. Close it when helm has ended.
func (c *Connection) HelmAccess() (HelmAccess, error) {
	access := HelmAccess{Flags: c.HelmFlags()}
	if token := c.target.given().Token; token != "" {
		access.Env = append(access.Env, "HELM_KUBETOKEN="+token)
	}
	overlay := c.helmOverlay()
	if overlay == nil {
		return access, nil
	}

	folder, err := os.MkdirTemp("", "verify-kubeconfig-")
	if err != nil {
		return HelmAccess{}, fmt.Errorf("cannot write a kubeconfig for helm: %w", err)
	}
	access.folder = folder
	file := filepath.Join(folder, "config")
	if err := clientcmd.WriteToFile(*overlay, file); err != nil {
		access.Close()
		return HelmAccess{}, fmt.Errorf("cannot write a kubeconfig for helm: %w", err)
	}
	// Of the files in KUBECONFIG, the first to define a name wins. With --kubeconfig, helm would read just one.
	files := slices.Concat([]string{file}, c.target.loader().ConfigAccess().GetLoadingPrecedence())
	access.Env = append(access.Env, "KUBECONFIG="+strings.Join(files, string(filepath.ListSeparator)))
	access.Flags = c.helmFlags("")
	return access, nil
}

// Close removes the files that were written for helm.
func (a HelmAccess) Close() {
	if a.folder != "" {
		_ = os.RemoveAll(a.folder)
	}
}

// helmOverlay is a kubeconfig that says what helm's flags cannot, or nil if they suffice. It holds no secret.
func (c *Connection) helmOverlay() *clientcmdapi.Config {
	o := c.target.given()
	overlay := clientcmdapi.NewConfig()
	context := &clientcmdapi.Context{Namespace: c.Namespace}
	switch {
	case c.inPod && (o.Token != "" || len(c.helmFlags("")) > 0):
		// Given such a flag, helm would no longer fall back to the pod's own account.
		const name = "verify-in-cluster"
		context.Cluster, context.AuthInfo = name, name
		overlay.Clusters[name] = &clientcmdapi.Cluster{Server: c.Config.Host, CertificateAuthority: c.Config.CAFile}
		overlay.AuthInfos[name] = &clientcmdapi.AuthInfo{TokenFile: c.Config.BearerTokenFile}
	case o.Cluster != "":
		context.Cluster, context.AuthInfo = o.Cluster, c.user
	default:
		return nil
	}
	overlay.CurrentContext = c.Context
	overlay.Contexts[overlay.CurrentContext] = context
	return overlay
}
