//go:build integration

package integration

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/verify/verify/pkg/diag"
)

// container is a key for script that adds fields to the test's container.
func container(fields string) string {
	return jobSpec("template: {spec: {containers: [{name: check, " + fields + "}]}}")
}

func volume(source string) []string {
	return []string{"pod: {volumes: [{name: data, " + source + "}]}", container("volumeMounts: [{name: data, mountPath: /data}]")}
}

func nativeSidecar(fields string) string {
	return "pod: {initContainers: [{name: db, image: 'busybox:1.35', restartPolicy: Always, " + fields + "}]}"
}

func keys(lines ...string) []string { return lines }

const (
	settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {garbage: nonsense}}"
	// graceful is the kind of test that turns being stopped into exit 0.
	graceful = "trap 'exit 0' TERM; echo up; sleep 600 & wait"
)

func TestDiagnoses(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		// code defaults to the case's name, outcome to error and script to true.
		code, outcome, script string
		keys                  []string
		objects, quota        string
		says                  string
	}{
		"secret-missing":    {keys: keys(container("envFrom: [{secretRef: {name: db-password}}]")), says: `Secret "db-password" does not exist`},
		"secret-volume":     {code: "secret-missing", keys: volume("secret: {secretName: certs}"), says: `Secret "certs" does not exist`},
		"configmap-missing": {keys: keys(container("envFrom: [{configMapRef: {name: flags}}]")), says: `ConfigMap "flags" does not exist`},
		"key-missing": {
			objects: settings, keys: keys(container("env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: region}}}]")),
			says: `ConfigMap \S+/settings has no key "region"`,
		},
		"key-volume":    {code: "key-missing", objects: settings, keys: volume("configMap: {name: settings, items: [{key: region, path: r}]}"), says: `no key "region"`},
		"claim-missing": {keys: volume("persistentVolumeClaim: {claimName: fixtures}"), says: `"fixtures" does not exist`},
		"claim-unbound": {
			objects: "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: fixtures}, " +
				"spec: {storageClassName: '', accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Pi}}}}",
			keys: volume("persistentVolumeClaim: {claimName: fixtures}"), says: "unbound: fixtures",
		},
		"mount-failed": {keys: volume("hostPath: {path: /no/such/folder, type: Directory}"), says: `volume "data" cannot be mounted`},
		"sandbox-failed": {
			objects: "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: $NAMESPACE}, handler: absent}",
			keys:    keys("pod: {runtimeClassName: $NAMESPACE}"), says: `no runtime for "absent"`,
		},
		"network-failed":          {keys: keys(jobSpec("template: {metadata: {annotations: {kubernetes.io/ingress-bandwidth: '1'}}}")), says: "bandwidth"},
		"unschedulable-resources": {keys: keys(container("resources: {requests: {cpu: 9000}}")), says: "unschedulable: Insufficient cpu"},
		"unschedulable-selector":  {keys: keys("pod: {nodeSelector: {disk: none}}"), says: "didn't match Pod's node affinity/selector"},
		"scheduling-gated":        {keys: keys("pod: {schedulingGates: [{name: example.com/gate}]}"), says: "example.com/gate"},
		"scheduler-silent":        {keys: keys("pod: {schedulerName: absent}"), says: `scheduler "absent"`},
		"kubelet-silent":          {keys: keys("pod: {nodeName: absent}"), says: `node "absent"`},
		"quota-too-small":         {quota: "pods: '0'", says: "limited: pods=0"},
		"quota-needs-resources":   {quota: "limits.memory: 1Gi", says: "must specify limits.memory"},
		"limit-range": {
			objects: "{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, max: {memory: 64Mi}}]}}",
			keys:    keys(container("resources: {limits: {memory: 1Gi}}")), says: "maximum memory usage per Container is 64Mi",
		},
		"pod-security": {
			objects: "{apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE, labels: {pod-security.kubernetes.io/enforce: restricted}}}",
			says:    "podSecurity: restricted",
		},
		"pod-refused":             {keys: keys("pod: {priorityClassName: absent}"), says: "no PriorityClass with name absent"},
		"service-account-missing": {keys: keys("pod: {serviceAccountName: tester}"), says: `service account "\S+/tester" does not exist`},
		"job-suspended":           {keys: keys(jobSpec("suspend: true")), says: "suspended"},
		"run-as-non-root":         {keys: keys("pod: {securityContext: {runAsNonRoot: true}}"), says: "runAsUser"},
		"command-not-found":       {keys: keys(container("command: [pytest-9]")), says: `command "pytest-9" not found`},
		"exec-format": {
			objects: settings, says: `cannot run "/data/garbage": wrong executable format`,
			keys: keys(volume("configMap: {name: settings, defaultMode: 0755}")[0], container("command: [/data/garbage], volumeMounts: [{name: data, mountPath: /data}]")),
		},
		"start-failed": {keys: keys(container("command: [/etc/passwd]")), says: "permission denied"},
		"out-of-memory": {
			outcome: "failed", script: "sleep 1; exec tail /dev/zero", keys: keys(container("resources: {limits: {memory: 24Mi}}")), says: "limit of 24Mi",
		},
		"killed-by-signal": {outcome: "failed", script: "sh -c 'kill -SEGV $$'; exit $?", says: `SIGSEGV \(exit code 139\)`},
		"exit-code":        {outcome: "failed", script: "absent-program", says: "127 .*not found"},
		"init-failed": {
			keys: keys("pod: {initContainers: [{name: migrate, image: 'busybox:1.35', command: [sh, -c, 'echo no such table; exit 4']}]}"),
			says: `(?s)init container "migrate" failed with exit code 4.*last lines: \| no such table`,
		},
		"crash-loop": {
			keys: keys(nativeSidecar("command: [sh, -c, 'echo disk full; exit 2'], startupProbe: {exec: {command: ['false']}}")),
			says: `(?s)"db" is in a crash loop.*last lines: \| disk full`,
		},
		"probe-failing": {
			keys: keys(nativeSidecar("command: [sleep, '600'], startupProbe: {tcpSocket: {port: 5432}, periodSeconds: 1, failureThreshold: 600}")),
			says: "Startup probe failed.*5432",
		},
		"probe-killed": {
			outcome: "failed", script: graceful, keys: keys(container("livenessProbe: {exec: {command: ['false']}, periodSeconds: 1}")), says: "Liveness probe failed",
		},
		"pod-held-open": {
			keys: keys("sidecars: [db]", jobSpec("backoffLimit: 1, template: {spec: {containers: [{name: db, image: 'busybox:1.35', command: [sleep, '600']}]}}")),
			says: `container "db" holds its pod open`,
		},
		"pod-evicted": {
			script: "head -c 3000000 /dev/zero >/data/file; " + graceful, keys: volume("emptyDir: {sizeLimit: 1Mi}"), says: `exceeds the limit "1Mi"`,
		},
		"pod-stopped": {keys: keys("pod: {securityContext: {sysctls: [{name: kernel.msgmax, value: '1'}]}}"), says: "stopped: SysctlForbidden"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			if c.objects != "" {
				p.apply(c.objects)
			}
			if c.quota != "" {
				p.quota(c.quota)
			}
			p.script(cmp.Or(c.script, "true"), c.keys...)
			code := cmp.Or(c.code, name)
			run := p.diagnosed(cmp.Or(c.outcome, "error"), code).says(c.says)
			if hasFix(code) {
				run.says(`fix: +\S`)
			} else {
				run.never(`(?m)^  fix:`)
			}
		})
	}
}

func hasFix(code string) bool {
	for _, section := range diag.Catalogue() {
		for _, rule := range section.Rules {
			if rule.Code == code {
				return rule.Fix != ""
			}
		}
	}
	panic("there is no diagnosis " + code)
}

func TestCordonedNodes(t *testing.T) {
	p := newSerialProject(t)
	node := p.onlyNode()
	cordon := func(on bool) {
		must(p.client.CoreV1().Nodes().Patch(t.Context(), node, types.MergePatchType, fmt.Appendf(nil, `{"spec":{"unschedulable":%t}}`, on), metav1.PatchOptions{}))
	}
	cordon(true)
	defer cordon(false)
	p.script("true")
	p.diagnosed("error", "unschedulable-taint")
}

func (p *project) onlyNode() string {
	p.needsLocalNode()
	return must(p.client.CoreV1().Nodes().List(p.Context(), metav1.ListOptions{})).Items[0].Name
}

func TestWhatMayHealIsWaitedFor(t *testing.T) {
	p := newProject(t)
	p.script("echo $password", volume("secret: {secretName: late}")[0], container("volumeMounts: [{name: data, mountPath: /data}], envFrom: [{secretRef: {name: late}}]"))
	r := p.start().awaits(`waiting: Secret "late" does not exist\n.*\n.*fix: Create Secret`)
	p.apply("{apiVersion: v1, kind: Secret, metadata: {name: late}, stringData: {password: healed}}")
	r.finishes(0).prints("check", "healed")
}

func TestQueueingBehindOwnTestsTakesNoPatience(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ quota, key string }{
		"Job quota": {"count/jobs.batch: '1'", ""},
		"pod quota": {"pods: '1'", ""},
		"host port": {"pods: '9'", "pod: {containers: [{name: NAME, ports: [{containerPort: 80, hostPort: 18081}]}]}"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.onlyNode()
			p.quota(c.quota)
			p.tests(entry("a", "sleep 9", strings.Replace(c.key, "NAME", "a", 1)) + entry("b", "sleep 9", strings.Replace(c.key, "NAME", "b", 1)))
			p.run(0, "--patience=6s").says("waiting: queued behind this run's other tests")
		})
	}
}

func TestQuotaUsedByOthers(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: Pod, metadata: {name: other}, spec: {schedulerName: absent, containers: [{name: c, image: busybox}]}}")
	p.quota("pods: '1'")
	p.script("true")
	p.diagnosed("error", "quota-exceeded").says(`waiting: quota "limits" is used up`)
}

// No autoscaler runs here, so the test records the Event that one would.
func TestAutoscalerAtWorkTakesNoPatience(t *testing.T) {
	p := newProject(t)
	p.script("true", "pod: {nodeSelector: {pool: new}}", "timeout: 20")
	r := p.start("--patience=8s").awaits("waiting: the pod is unschedulable")
	pod := p.pods()[0]
	must(p.client.CoreV1().Events(p.namespace).Create(t.Context(), &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: "scale-up"}, Reason: "TriggeredScaleUp", Message: "pod triggered scale-up: [{new 0->1}]", LastTimestamp: metav1.Now(),
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: p.namespace, Name: pod.Name, UID: pod.UID},
	}, metav1.CreateOptions{}))
	r.finishes(3).diagnoses("error", "autoscaling").says("timed out after 20s before it started: the autoscaler is adding a node")
}

func TestMissingNamespace(t *testing.T) {
	p := newProject(t)
	p.script("true")
	p.run(3, "-n", "no-such-namespace").diagnoses("error", "namespace-missing").says(`namespace "no-such-namespace" does not exist`).never("waiting")
}

func TestTerminatingNamespace(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: hold, finalizers: [example.com/hold]}}")
	defer p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: hold}}")
	p.check(p.client.CoreV1().Namespaces().Delete(t.Context(), p.namespace, metav1.DeleteOptions{}))
	p.await("admission to notice", func() bool {
		_, err := p.client.CoreV1().Secrets(p.namespace).Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "probe"}},
			metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err != nil
	})
	p.script("true")
	p.run(3).diagnoses("error", "namespace-terminating")
}

func TestConnectionFaults(t *testing.T) {
	t.Parallel()
	for code, change := range map[string]func(*clientcmdapi.Cluster){
		"credentials-rejected": func(*clientcmdapi.Cluster) {},
		"server-unreachable":   func(c *clientcmdapi.Cluster) { c.Server = "https://127.0.0.1:1" },
		"server-untrusted":     func(c *clientcmdapi.Cluster) { c.TLSServerName = "another.example" },
	} {
		t.Run(code, func(t *testing.T) {
			p := newProject(t)
			server := p.server()
			change(&server)
			p.connectAs(server, clientcmdapi.AuthInfo{Token: "expired"})
			p.script("true")
			p.run(3, "--patience=1s").diagnoses("error", code).never("CLEAN-UP")
			p.run(3, "doctor").says("FAIL +connection")
		})
	}
}

func (p *project) server() clientcmdapi.Cluster {
	return clientcmdapi.Cluster{
		Server: p.admin.Host, CertificateAuthorityData: p.admin.CAData, CertificateAuthority: p.admin.CAFile, TLSServerName: p.admin.ServerName,
	}
}
