package diag_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/diag"
)

func TestPullMessagesOfRealRegistries(t *testing.T) {
	const (
		unpack    = `failed to pull and unpack image "r.azurecr.io/app:1": `
		resolve   = unpack + `failed to resolve reference "r.azurecr.io/app:1": `
		missing   = "rpc error: code = NotFound desc = " + resolve + "r.azurecr.io/app:1: not found"
		anonymous = resolve + "failed to authorize: failed to fetch anonymous token: " +
			"unexpected status from GET request to https://r.azurecr.io/oauth2/token?scope=x: 401 Unauthorized"
		daemon = "Error response from daemon: "
		crio   = "initializing source docker://ghcr.io/a/app:1: Requesting bearer token: invalid status code from registry "
	)
	for _, c := range []struct{ message, want string }{
		{"[" + missing + ", " + anonymous + "]", "image-not-found"},
		{"[" + anonymous + ", " + missing + "]", "image-not-found"},
		{"[" + anonymous + ", " + anonymous + "]", "image-denied"},
		{"[" + daemon + "manifest unknown, " + daemon + "unauthorized: authentication required]", "image-not-found"},
		{"denied: repository not found, or no access", "image-denied"},
		{unpack + "failed to prepare extraction snapshot: parent snapshot sha256:1 does not exist: not found", "image-store-incomplete"},
		{unpack + "failed to extract layer sha256:1: content digest sha256:2: not found", "image-store-incomplete"},
		{unpack + "failed commit on ref: lease does not exist: not found", "image-store-incomplete"},
		{unpack + "could not fetch content descriptor sha256:1 from remote: not found", "image-not-found"},
		{"manifest for app:1-snapshot not found: manifest unknown", "image-not-found"},
		{daemon + `Head "https://ghcr.io/v2/a/app/manifests/1": denied`, "image-denied"},
		{daemon + `Head "https://ghcr.io/v2/a/app/manifests/1": unauthorized`, "image-denied"},
		{"denied", "image-denied"},
		{"mkdir /var/lib/x: permission denied", "image-pull-failed"},
		{crio + "403 (Forbidden)", "image-denied"},
		{crio + "401 (Unauthorized)", "image-denied"},
		{crio + "429 (Too Many Requests)", "image-throttled"},
	} {
		if got := diag.Pull("app:1", "check", c.message).Code; got != c.want {
			t.Errorf("%s: got %s, want %s", c.message, got, c.want)
		}
	}
}

func TestAnImageThatWasNotPushed(t *testing.T) {
	id := strings.Repeat("a", 64)
	const denied, offline = "pull access denied", "dial tcp: no such host"
	for _, c := range []struct {
		image         string
		policy        corev1.PullPolicy
		message, want string
	}{
		{"app:" + id, corev1.PullAlways, denied, "image-local-pull-always"},
		{"app:" + id, corev1.PullIfNotPresent, denied, "image-not-loaded"},
		{"app:" + id, corev1.PullIfNotPresent, offline, "image-not-loaded"},
		{"example.com/app:" + id, corev1.PullAlways, "not found", "image-local-pull-always"},
		{"example.com/app:" + id, corev1.PullIfNotPresent, offline, "image-registry-unreachable"},
		{"example.com/app:1@sha256:" + id, corev1.PullAlways, denied, "image-denied"},
		{"app@sha256:" + id, corev1.PullAlways, denied, "image-denied"},
		{"app:1", corev1.PullAlways, denied, "image-denied"},
	} {
		pod := read[map[string]fixture](t, "testdata/written.yaml")["a load that was lost"]
		pod.Pod.Spec.Containers[0].Image, pod.Pod.Spec.Containers[0].ImagePullPolicy = c.image, c.policy
		pod.Pod.Status.ContainerStatuses[0].State.Waiting.Message = c.message
		if got := pod.diagnose().Code; got != c.want {
			t.Errorf("%s, %s, %s: got %s, want %s", c.image, c.policy, c.message, got, c.want)
		}
	}
}
