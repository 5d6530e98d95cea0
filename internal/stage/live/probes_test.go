package live

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

func TestProbesAreMadeAsTheKubeletWould(t *testing.T) {
	const headers = "User-Agent: kube-probe/verify\r\nConnection: close\r\nAccept: */*\r\n"
	for written, want := range map[string][]wire.Probe{
		`{}`: nil,
		`{ports: [{name: web, containerPort: 81}], readinessProbe: {httpGet: {port: web, path: "up?full=1"}, timeoutSeconds: 3}}`: {
			{Address: "10.0.0.1:81", Request: "GET /up?full=1 HTTP/1.1\r\nHost: 10.0.0.1:81\r\n" + headers + "\r\n", Timeout: 3 * time.Second},
		},
		`{readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: Host, value: shop}]}}}`: {
			{Address: "10.0.0.1:80", Request: "GET / HTTP/1.1\r\nHost: shop\r\n" + headers + "\r\n", Timeout: time.Second},
		},
		`{readinessProbe: {httpGet: {port: 443, scheme: HTTPS}}, startupProbe: {grpc: {port: 9}, periodSeconds: 2, failureThreshold: 4}}`: {
			{Address: "10.0.0.1:9", Timeout: time.Second, Limit: 6 * time.Second}, {Address: "10.0.0.1:443", Timeout: time.Second},
		},
		`{env: [{name: A, value: b}], readinessProbe: {exec: {command: [check, $(A), $$(A), $(B)]}}}`: {
			{Command: []string{"check", "b", "$(A)", "$(B)"}, Timeout: time.Second},
		},
	} {
		var container corev1.Container
		if err := yaml.Unmarshal([]byte(written), &container); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, probesOf(&corev1.Pod{Status: corev1.PodStatus{PodIP: "10.0.0.1"}}, container)); diff != "" {
			t.Errorf("%s:\n%s", written, diff)
		}
	}
}

func TestTheNetworkProbesOfOtherContainersAreMadeToo(t *testing.T) {
	const written = `
spec:
  initContainers: [{name: mesh, readinessProbe: {tcpSocket: {port: 1}}}, {name: migrate}]
  containers:
    - {name: app, readinessProbe: {tcpSocket: {port: 2}}}
    - {name: proxy, readinessProbe: {tcpSocket: {port: 3}}, startupProbe: {tcpSocket: {port: 4}}}
    - {name: agent, readinessProbe: {exec: {command: [check]}}}`
	var pod corev1.Pod
	if err := yaml.Unmarshal([]byte(written), &pod); err != nil {
		t.Fatal(err)
	}
	want := []wire.Probe{{Address: "127.0.0.1:1", Timeout: time.Second}, {Address: "127.0.0.1:3", Timeout: time.Second}}
	if diff := cmp.Diff(want, neighbourProbes(&pod, "app")); diff != "" {
		t.Error(diff)
	}
}
