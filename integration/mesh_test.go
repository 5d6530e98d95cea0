//go:build integration

package integration

import (
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// inject follows Istio's annotations. Its proxy never ends by itself, is slow to
// listen, and has a name that is not known as a proxy's.
func inject(pod *corev1.Pod) admissionv1.AdmissionResponse {
	if pod.Labels["sidecar.istio.io/inject"] == "false" || pod.Labels["app"] == "istiod" {
		return admissionv1.AdmissionResponse{Allowed: true}
	}
	proxy := `name: injected, image: "busybox:1.35", command: [sh, -c, 'trap "exit 1" TERM; sleep 2; httpd -f -p 15001 & wait']`
	if strings.Contains(pod.Annotations["proxy.istio.io/config"], "holdApplicationUntilProxyStarts: true") {
		proxy += `, lifecycle: {postStart: {exec: {command: [sh, -c, "until netstat -ltn | grep -q 15001; do usleep 50000; done"]}}}`
	}
	patch := "[{op: add, path: /spec/containers/0, value: {" + proxy + "}}]"
	if pod.Annotations["sidecar.istio.io/nativeSidecar"] == "true" {
		patch = "[{op: add, path: /spec/initContainers, value: [{restartPolicy: Always, " + proxy + "}]}]"
	}
	return admissionv1.AdmissionResponse{Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch), Patch: must(yaml.YAMLToJSON([]byte(patch)))}
}

const needsProxy = "netstat -ltn | grep -q 15001"

// The injector is looked for in the whole cluster, so these steps cannot run beside each other.
func TestMesh(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.labelNamespace("istio-injection: enabled")
	p.script(needsProxy)
	p.run(3, "--patience=1s").diagnoses("error", "mesh-injector-missing").never("created Job")
	p.run(3, "doctor").says("FAIL +mesh +Istio injection is on")

	p.deploys("setup: [{wait: {istio: injector}, timeout: 1}]", "true")
	p.run(3).diagnoses("error", "mesh-injector-missing").diagnoses("skipped", "need-unmet")

	p.webhook("namespace.sidecar-injector.istio.io", inject)
	p.apply(`
		apiVersion: v1
		kind: Pod
		metadata: {name: istiod, labels: {app: istiod}}
		spec:
		  terminationGracePeriodSeconds: 1
		  containers: [{name: discovery, image: "busybox:1.35", command: [sleep, "600"], envFrom: [{configMapRef: {name: mesh}}]}]`)
	defer func() {
		p.check(p.client.CoreV1().Pods(p.namespace).Delete(t.Context(), "istiod", metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}))
	}()
	p.script("! "+needsProxy, "mesh: off")
	p.run(0).never("waiting: Istio")

	p.tests(entry("single", needsProxy) + entry("retried", needsProxy, jobSpec("backoffLimit: 1")) + entry("bad", needsProxy+" && exit 7"))
	r := p.start().awaits(`waiting: Istio injection is on .* not ready\n.*istiod is Pending, with 0 of 1`)
	p.wantNothingLeft()
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: mesh}}")
	r.finishes(1).says("2 passed, 1 failed", `exit code: +7`).never("flaky")
	p.run(0, "doctor").says("ok +mesh +Istio injection is on, and the injector is ready")

	p.deploys("setup: [{wait: {istio: injector}}]", needsProxy)
	p.run(0)

	// A user who may not look at the injector goes ahead, and still has the proxy start first.
	p.script(needsProxy)
	p.grant(plainRole)
	p.run(0)
}
