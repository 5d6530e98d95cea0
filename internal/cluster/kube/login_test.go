//go:build unix

package kube

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// slowLogin is a plugin that waits for the file "browser", and then runs ending. It adds a line to "logins" each time.
func slowLogin(t *testing.T, ending string) (dir string, askVersion func(context.Context) error) {
	t.Helper()
	dir = t.TempDir()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer fresh" || r.Header.Get("Impersonate-User") != "ci" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	script := `echo >>"$0/logins"; while [ -d "$0" ] && [ ! -e "$0/browser" ]; do sleep 0.1; done; ` + ending
	client, err := NewClient(&rest.Config{
		Host: strings.TrimPrefix(server.URL, "https://"), TLSClientConfig: rest.TLSClientConfig{Insecure: true},
		Impersonate: rest.ImpersonationConfig{UserName: "ci"},
		ExecProvider: &clientcmdapi.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", Command: "sh", Args: []string{"-c", script, dir},
			InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir, func(ctx context.Context) error {
		return client.Discovery().RESTClient().Get().AbsPath("/version").Do(ctx).Error()
	}
}

func TestASlowLogin(t *testing.T) {
	const token = `echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "fresh"}}'`
	for name, c := range map[string]struct{ ending, failure string }{
		"outlasts the patience": {ending: token},
		"fails once":            {ending: "exit 1", failure: "getting credentials"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, askVersion := slowLogin(t, c.ending)
			var stall error
			attempts := 0
			err := Retry{Stalled: func(err error) { stall = err }}.Do(t.Context(), func(ctx context.Context) error {
				// By the fourth, the least patience has passed.
				if attempts++; attempts == 4 {
					if err := os.WriteFile(filepath.Join(dir, "browser"), nil, 0o600); err != nil {
						return err
					}
				}
				return askVersion(ctx)
			})
			if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
				t.Errorf("got %v, want %q", err, c.failure)
			}
			if !IsLoggingIn(stall) {
				t.Errorf("the wait was announced as %v", stall)
			}
			if logins, _ := os.ReadFile(filepath.Join(dir, "logins")); len(logins) != 1 {
				t.Errorf("the plugin ran %d times", len(logins))
			}
		})
	}
}

func TestTheWaitForALoginCanBeInterrupted(t *testing.T) {
	t.Parallel()
	_, askVersion := slowLogin(t, "exit 1")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := (Retry{Stalled: func(error) { cancel() }}).Do(ctx, askVersion); !IsLoggingIn(err) {
		t.Errorf("got %v", err)
	}
}

func TestAKubeconfigThatSelectsNoContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	const text = `{clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}], contexts: [{name: "shop:agent", context: {cluster: c}}]}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBERNETES_SERVICE_HOST", "")

	_, err := Target{Kubeconfig: path}.Resolve()
	if !errors.Is(err, ErrNoCluster) || !strings.Contains(err.Error(), "choose one of shop:agent with --kube-context") {
		t.Errorf("with no choice: got %v", err)
	}
	if _, err := (Target{Kubeconfig: path, Context: "shop:agent"}).Resolve(); err != nil {
		t.Errorf("with its context: got %v", err)
	}
	if _, err := (Target{Kubeconfig: path, Context: InCluster}).Resolve(); err == nil || !strings.Contains(err.Error(), "this is not a pod") {
		t.Errorf("with the pod's own cluster: got %v", err)
	}
}
