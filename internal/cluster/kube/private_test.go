package kube

import (
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

func TestInAPodThePrivateKubeconfigHasThePodsAccount(t *testing.T) {
	target := Target{overrides: &Overrides{User: "ci"}}
	config := &rest.Config{Host: "https://127.0.0.1:1", BearerToken: "expires", BearerTokenFile: "/run/token"}
	config.CAFile = "/run/ca.crt"
	connection := &Connection{Config: config, Context: InCluster, target: target, raw: *clientcmdapi.NewConfig(), inPod: true}

	text, err := clientcmd.Write(*connection.KubeconfigIn("shop"))
	if err != nil {
		t.Fatal(err)
	}
	written, err := clientcmd.Load(text)
	if err != nil {
		t.Fatal(err)
	}
	context := written.Contexts[written.CurrentContext]
	cluster, user := written.Clusters[context.Cluster], written.AuthInfos[context.AuthInfo]
	got := [...]string{context.Namespace, cluster.Server, cluster.CertificateAuthority, user.Token, user.TokenFile, user.Impersonate}
	if want := [...]string{"shop", config.Host, "/run/ca.crt", "", "/run/token", "ci"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
