package kube

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/verify/verify/internal/sys/shell"
)

func TestHelmInAPodKeepsThePodsAccount(t *testing.T) {
	target := Target{overrides: &Overrides{User: "ci", Loader: plainLoader}}
	config := &rest.Config{Host: "https://127.0.0.1:1", BearerTokenFile: "/run/token"}
	target.given().applyTo(config)
	if config.Impersonate.UserName != "ci" {
		t.Errorf("the pod impersonates %q", config.Impersonate.UserName)
	}

	access, err := (&Connection{Config: config, Context: InCluster, target: target, inPod: true}).HelmAccess()
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.SplitList(strings.TrimPrefix(access.Env[0], "KUBECONFIG="))[0]
	written := clientcmd.GetConfigFromFileOrDie(file)
	context := written.Contexts[written.CurrentContext]
	got := []string{written.Clusters[context.Cluster].Server, written.AuthInfos[context.AuthInfo].TokenFile, shell.Join(access.Flags...)}
	if diff := cmp.Diff([]string{config.Host, "/run/token", "--kube-as-user ci"}, got); diff != "" {
		t.Error(diff)
	}
	access.Close()
	if _, err := os.Stat(file); err == nil {
		t.Errorf("%s is left", file)
	}
}
