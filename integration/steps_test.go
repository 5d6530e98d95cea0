//go:build integration

package integration

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	fp "github.com/verify/verify/integration/faultproxy"
)

func TestCreateApplyGetWaitAndDelete(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {region: north}}")
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: stale, labels: {stale: 'yes'}}}")
	p.write("widgets.yaml", widgets)
	p.write("widget.yaml", "{apiVersion: $NAMESPACE.example.com/v1, kind: Widget, metadata: {name: 'w-{{.REGION}}', labels: {a: b}}, size: 3,\n"+
		" status: {conditions: [{type: Fitted, status: 'True'}]}}")
	p.deploys(`
		setup:
		  - get: {resource: cm/theirs, jsonPath: "{.data.region}", as: REGION}
		  - create: widgets.yaml
		  - create: {file: widget.yaml}
		  - apply: {inline: [{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {seen: "{{.REGION}}"}}, {apiVersion: v1, kind: Secret, metadata: {name: s}}]}
		  - wait: {resource: widgets.$NAMESPACE.example.com/w-north, condition: Fitted}
		  - wait: {resource: widgets.$NAMESPACE.example.com, selector: a=b, jsonPath: .size, value: 3}
		  - get: {resource: widgets.$NAMESPACE.example.com, selector: a=b, as: WIDGET}
		  - delete: {resource: configmaps, selector: stale}
		  - wait: {resource: configmap/stale, deleted: true}
		teardown:
		  - delete: {file: widget.yaml}
		  - delete: {resource: secret/s}
		  - event: {resource: configmap/theirs, reason: Verified, message: "in {{.REGION}}", type: Warning}
		  - event: {nodes: all, reason: Verified, message: by $NAMESPACE}`, "echo $REGION $WIDGET")
	p.run(0).prints("check", "north w-north").says("deleted widget/w-north")
	p.wantApplication("configmap/theirs")
	p.wantMatches(p.kubectl("describe", "configmap", "theirs"), "seen:\n-+\nnorth", `Warning +Verified .* in north`)
	p.wantMatches(p.kubectl("describe", "node", p.onlyNode()), "Normal +Verified .* by "+p.namespace)
}

func TestRunAndExpose(t *testing.T) {
	p := newProject(t)
	p.deploys(`
		setup:
		  - run: {name: web, image: "busybox:1.35", command: [sh, -c], args: ["echo $WORD >/tmp/index.html; exec httpd -f -p 80 -h /tmp"], env: {WORD: hello},
		          port: 80, expose: true, replicas: 2, labels: {tier: front}, resources: {limits: {memory: 64Mi}}, serviceAccount: default}
		  - run: {name: solo, kind: Pod, image: "busybox:1.35", command: [sh, -c, "echo solo >/tmp/index.html; exec httpd -f -p 8080 -h /tmp"], port: 8080}
		  - run: {name: once, kind: Job, image: "busybox:1.35", command: ["true"], podSecurity: restricted}
		  - run: {name: nightly, image: "busybox:1.35", schedule: "0 0 1 1 *"}
		  - expose: {resource: pod/solo, port: 81}
		  - expose: {resource: deployment/web, name: outer, type: NodePort, port: 82, targetPort: 80, protocol: TCP}
		  - expose: {resource: service/solo, name: again}
		  - get: {resource: deployment/web, jsonPath: .status.readyReplicas, as: READY}
		  - get: {resource: job/once, jsonPath: .status.succeeded, as: DONE}`,
		"echo $READY $DONE; for to in web solo:81 outer:82 again:81; do until wget -qO- http://$to 2>/dev/null; do sleep 1; done; done")
	p.run(0).prints("check", "2 1", "hello", "solo", "hello", "solo").says("created cronjob/nightly")
	p.wantApplication()
}

func TestAFailedStepSkipsTheTestsButNotTheTeardown(t *testing.T) {
	t.Parallel()
	for step, says := range map[string]string{
		"run: {name: theirs, image: 'busybox:1.35', kind: Pod}":                           "pod/theirs exists already",
		"expose: {resource: pod/theirs, port: 80}":                                        "service/theirs exists already",
		"get: {resource: pod/theirs, jsonPath: .spec.absent}":                             "has nothing at",
		`get: {resource: pod/theirs, jsonPath: '.spec.containers[?(@.name=="x")].image'}`: "matches nothing",
		"get: {resource: pod/absent}":                                                     "pod/absent does not exist",
		"wait: {resource: job/absent}, timeout: 2":                                        "timed out after 2s: job/absent does not exist",
		"action: broken": `(?s)exited with code 4.*\| why`,
	} {
		t.Run(step, func(t *testing.T) {
			p := newProject(t)
			p.apply("{apiVersion: v1, kind: Pod, metadata: {name: theirs, labels: {a: b}}, spec: {schedulerName: absent, containers: [{name: c, image: i}]}}\n---\n" +
				"{apiVersion: v1, kind: Service, metadata: {name: theirs}, spec: {ports: [{port: 1}]}}")
			p.deploys(`
				setup: [{create: {inline: {apiVersion: v1, kind: ConfigMap, metadata: {name: ours}}}}, {`+step+`}]
				teardown: [{get: {resource: pod/absent}}, {action: bye}]
				customActions:
				  - {name: broken, executionMode: {kubernetesCluster: {}}, containers: [{name: c, image: "busybox:1.35", command: [sh, -c, "echo why; exit 4"]}]}
				  - {name: bye, executionMode: {kubernetesCluster: {}}, containers: [{name: bye, image: "busybox:1.35", command: [echo, goodbye]}]}`, "true")
			p.run(3).diagnoses("skipped", "need-unmet").prints("bye", "goodbye").says(says)
			p.wantApplication("pod/theirs", "service/theirs")
		})
	}
}

func TestTeardownRunsAfterASignal(t *testing.T) {
	p := newProject(t).withDocker()
	p.deploys(`
		teardown: [{action: bye}]
		customActions: [{name: bye, containers: [{name: bye, image: "busybox:1.35", command: [echo, goodbye]}]}]`, graceful)
	p.start().awaits(`\[check\] up`).signal(syscall.SIGTERM).finishes(143).prints("bye", "goodbye")
}

// forwarded starts a run that holds a forward open, and returns a function that asks through it.
func (p *project) forwarded(stanza string) (r *process, ask func() string) {
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("verify.yaml", "apiVersion: verify/v1\nverify: [{name: check, host: {command: [sh, -c, 'echo at $ADDRESS.; sleep 600']}}]\n"+stanza)
	r = p.start().awaits(`\[check\] at`)
	address := regexp.MustCompile(`forwarding (\S+)`).FindStringSubmatch(r.all())[1]
	return r, func() string {
		out, _ := exec.Command("curl", "-sS", "http://"+address).CombinedOutput()
		return string(out)
	}
}

func TestForwardFollowsAReplacedPod(t *testing.T) {
	p := newProject(t)
	p.apply(web("one", ""))
	r, ask := p.forwarded("setup: [{forward: {resource: service/web, port: 80, as: ADDRESS}}]")
	r.says(`at 127\.0\.0\.1:\d+\.`).wantMatches(ask(), "^one\n$")
	p.apply(web("two", ""))
	p.kubectl("rollout", "status", "deployment/web")
	p.wantMatches(ask(), "^two\n$")
	r.signal(interrupt).exits(130)
}

func TestForwardFallsBackToSPDY(t *testing.T) {
	p := newProject(t)
	p.apply(web("one", ""))
	p.admin.NextProtos = []string{"http/1.1"} // the proxy must be able to upgrade
	proxy := p.through(fp.On(func(r *http.Request) bool { return r.Header.Get("Upgrade") == "websocket" }, fp.Answer(400)))
	r, ask := p.forwarded("setup: [{forward: {selector: app=web, port: http}}]")
	if p.wantMatches(ask(), "^one\n$"); proxy.Count(func(r *http.Request) bool { return strings.HasPrefix(r.Header.Get("Upgrade"), "SPDY") }) == 0 {
		t.Error("SPDY was not used")
	}
	r.signal(interrupt).exits(130)
}

func TestSkaffoldsPortForward(t *testing.T) {
	p := newProject(t)
	p.apply(web("one", ""))
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	p.check(listener.Close())
	r, ask := p.forwarded("portForward: [{resourceType: Deployment, resourceName: web, port: 8080, localPort: " + port + "}]")
	r.says("forwarding 127.0.0.1:"+port).wantMatches(ask(), "^one\n$")
	r.signal(interrupt).exits(130)
}
