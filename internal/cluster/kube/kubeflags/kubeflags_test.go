package kubeflags

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/cluster/kube"
)

const twoClusters = `
current-context: dev
contexts: [{name: dev, context: {cluster: dev, user: me, namespace: shop}}]
users: [{name: me, user: {token: mine}}]
clusters:
  - {name: dev, cluster: {server: "https://127.0.0.1:1", tls-server-name: dev}}
  - {name: prod, cluster: {server: "https://127.0.0.1:2", tls-server-name: prod}}
  - {name: blank, cluster: {}}
`

func targetOf(t *testing.T, kubeconfig, args string) kube.Target {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(kubeconfig), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", file)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	var target kube.Target
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	Bind(flags, &target)
	if err := flags.Parse(strings.Fields(args)); err != nil {
		t.Fatal(err)
	}
	return target
}

func TestFlagsOverrideTheKubeconfig(t *testing.T) {
	type outcome struct{ Context, Namespace, Host, Token, As, Kubectl, Helm string }
	const first, second, third = "https://127.0.0.1:1", "https://127.0.0.1:2", "https://127.0.0.1:3"
	for _, c := range []struct {
		kubeconfig, args string
		want             outcome
	}{
		{twoClusters, "", outcome{"dev", "shop", first, "mine", "", "--context dev", "--kube-context dev"}},
		{twoClusters, "--token hush", outcome{"dev", "shop", first, "hush", "", "--context dev", "--kube-context dev"}},
		{twoClusters, "--as o'neil --as-group a --as-group b", outcome{
			"dev", "shop", first, "mine", "o'neil",
			`--context dev --as 'o'\''neil' --as-group a --as-group b`,
			"--kube-context dev --kube-as-user o'neil --kube-as-group a --kube-as-group b",
		}},
		{twoClusters, "--cluster prod", outcome{
			"dev", "shop", second, "mine", "",
			"--context dev --cluster prod",
			"--kube-context dev --kube-apiserver " + second + " --kube-tls-server-name prod",
		}},
		{"", "--token hush --insecure-skip-tls-verify --server " + third, outcome{
			kube.NoContext, "default", third, "hush", "",
			"--server " + third + " --insecure-skip-tls-verify",
			"--kube-apiserver " + third + " --kube-insecure-skip-tls-verify",
		}},
	} {
		t.Run(c.args, func(t *testing.T) {
			target := targetOf(t, c.kubeconfig, c.args)
			// The second time, the target is pinned to the context that it found, as the dev loop does.
			for range 2 {
				found, err := target.Resolve()
				if err != nil {
					t.Fatal(err)
				}
				got := outcome{
					found.Context, found.Namespace, found.Config.Host, found.Config.BearerToken, found.Config.Impersonate.UserName,
					found.Flags, strings.Join(found.HelmFlags(), " "),
				}
				if diff := cmp.Diff(c.want, got); diff != "" {
					t.Error(diff)
				}
				target.Context = found.Context
			}
			if printed := fmt.Sprintf("%+v %#v", target, target); strings.Contains(printed, "hush") {
				t.Errorf("the token is in %s", printed)
			}
		})
	}
}

func TestWithoutAServerThereIsNoCluster(t *testing.T) {
	for _, kubeconfig := range []string{"", "{current-context: a, contexts: [{name: a, context: {cluster: gone}}]}"} {
		for _, args := range []string{"", "--as me", "--token hush"} {
			if _, err := targetOf(t, kubeconfig, args).Resolve(); !errors.Is(err, kube.ErrNoCluster) {
				t.Errorf("%q with %q: got %v", kubeconfig, args, err)
			}
		}
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"--cluster prd":     `the kubeconfig has no cluster "prd"`,
		"--cluster blank":   `cluster "blank" of the kubeconfig has no server`,
		"--kube-context de": `the kubeconfig has no context "de"`,
		"--as-group a":      "without impersonating a user",
	} {
		if _, err := targetOf(t, twoClusters, args).Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}
