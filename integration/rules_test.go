//go:build integration

package integration

import (
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	fp "github.com/verify/verify/integration/faultproxy"
)

// mortalServer exits with 2 once /tmp/die exists.
var mortalServer = wordServer("Deployment", "web",
	`command: [sh, -c, "echo ERROR while starting; httpd -p 8080; until [ -e /tmp/die ]; do sleep 0.2; done; exit 2"]`)

// crashServer is a script that ends when the mortalServer's process does.
const crashServer = "kubectl exec deployment/web -- sh -c 'touch /tmp/die; sleep 600' || true"

func TestApplicationRules(t *testing.T) {
	t.Parallel()
	const rules = "application: {maxRestarts: 0, logsMustNotMatch: ['\\bERROR\\b']}\n"
	const prints = `kubectl exec deployment/web -- sh -c 'printf \"\\033[31mERROR\\033[0m no tea\\n\" >/proc/1/fd/1'`
	for name, c := range map[string]struct {
		script string
		exit   int
		says   string
	}{
		"what came before does not count": {"true", 0, `passed +application`},
		"a forbidden line":                {prints, 1, `evidence: +pod/web-\S+: ERROR no tea`},
		"of a pod that has gone":          {prints + " && kubectl delete pods -l app=web", 1, `ERROR no tea`},
		"a crash at the very end":         {crashServer, 1, `restarts during the tests: 1, and maxRestarts is 0`},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.needsLocalNode()
			p.env = []string{"PATH=" + os.Getenv("PATH")}
			p.write("app.yaml", mortalServer)
			p.config(rules + rawApp + "\nverify: [{name: check, host: {command: [sh, -c, \"" + c.script + "\"]}}]")
			p.run(c.exit, "run").says(`passed +check`, c.says)
		})
	}
	t.Run("with nothing to watch", func(t *testing.T) {
		p := newProject(t)
		p.configures(rules)
		p.run(0).says("warning: the rules under `application` are not checked")
		p.apply(configMap("word", "x"))
		p.run(3, "--wait-for", "configmap/word").says("cannot be judged")
	})
}

func (p *project) webPod() string {
	return p.kubectl("get", "pods", "-l", "app=web", "-o", "jsonpath={.items[0].metadata.name}")
}

// freezePodStatus has the API server refuse what kubelets report of the namespace's pods, until thaw is called.
func (p *project) freezePodStatus() (thaw func()) {
	p.apply(`
		apiVersion: admissionregistration.k8s.io/v1
		kind: ValidatingAdmissionPolicy
		metadata: {name: $NAMESPACE}
		spec:
		  matchConstraints:
		    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NAMESPACE}}
		    resourceRules: [{operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods/status]}]
		  validations: [{expression: "false"}]
		---
		apiVersion: admissionregistration.k8s.io/v1
		kind: ValidatingAdmissionPolicyBinding
		metadata: {name: $NAMESPACE}
		spec: {policyName: $NAMESPACE, validationActions: [Deny]}`)
	name, dryRun := p.webPod(), metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}}
	p.await("the policy to hold", func() bool {
		_, err := p.client.CoreV1().Pods(p.namespace).Patch(p.Context(), name, types.MergePatchType, []byte("{}"), dryRun, "status")
		return apierrors.IsInvalid(err)
	})
	return func() { p.kubectl("delete", "validatingadmissionpolicybinding", p.namespace) }
}

func TestACrashThatTheNodeIsSlowToReport(t *testing.T) {
	t.Parallel()
	// begin returns while the run's only test is still going.
	begin := func(p *project, rules string, flags ...string) *process {
		p.needsLocalNode()
		p.write("app.yaml", mortalServer)
		p.config("application: " + rules + "\n" + rawApp + "\n" + heldTest)
		return p.start(append([]string{"run"}, flags...)...).awaits("started")
	}
	crash := func(p *project) {
		p.shell(p.dir, strings.Replace(crashServer, "kubectl", "kubectl -n "+p.namespace, 1))
	}
	awaitRestart := func(p *project) {
		name, previous := p.webPod(), &corev1.PodLogOptions{Previous: true}
		p.await("the node to restart the container", func() bool {
			return p.client.CoreV1().Pods(p.namespace).GetLogs(name, previous).Do(p.Context()).Error() == nil
		})
	}
	const waiting = `waiting: container "\S+" of pod web-\S+ has stopped`
	t.Run("is waited for", func(t *testing.T) {
		p := newProject(t)
		run := begin(p, "{maxRestarts: 0}", "--patience=2m")
		thaw := p.freezePodStatus()
		crash(p)
		p.write("go", "")
		run.awaits(waiting)
		thaw()
		run.exits(1).says("restarts during the tests: 1")
	})
	t.Run("is no pass, even with the container running again", func(t *testing.T) {
		p := newProject(t)
		run := begin(p, "{maxRestarts: 0}", "--patience=5s")
		thaw := p.freezePodStatus()
		crash(p)
		awaitRestart(p)
		p.write("go", "")
		run.awaits("maxRestarts cannot be judged")
		thaw()
		run.exits(3).says(waiting)
	})
	t.Run("hides no forbidden line", func(t *testing.T) {
		p := newProject(t)
		p.through(fp.On(fp.Follows, fp.Answer(500)))
		run := begin(p, "{logsMustNotMatch: [no tea]}")
		thaw := p.freezePodStatus()
		p.kubectl("exec", "deployment/web", "--", "sh", "-c", "echo no tea >/proc/1/fd/1")
		crash(p)
		awaitRestart(p)
		p.write("go", "")
		run.awaits("logsMustNotMatch forbids")
		thaw()
		run.exits(1)
	})
}

func TestMaxRestartsWithoutTheRightToReadLogs(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", mortalServer)
	p.config("application: {maxRestarts: 0}\n" + rawApp + "\nverify: [{name: check, assert: [{resource: deployment/web}]}]")
	p.through(fp.On(fp.Logs, fp.Answer(403)))
	p.run(0, "run").says("warning: a crash at the end of the tests may be missed: .*read the log of pod web-")
}
