//go:build integration

package integration

import (
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	fp "github.com/verify/verify/integration/faultproxy"
)

// application names what is in the namespace, less what every namespace has.
func (p *project) application() []string {
	return slices.DeleteFunc(strings.Fields(p.kubectl("get", "deployments,replicasets,pods,jobs,cronjobs,services,configmaps,secrets", "-o", "name")),
		func(name string) bool { return name == "configmap/kube-root-ca.crt" })
}

func (p *project) wantApplication(want ...string) {
	p.Helper()
	if got := p.application(); !slices.Equal(got, want) {
		p.Errorf("the namespace holds %v, want %v", got, want)
	}
}

// web is a Deployment and a Service that answer with a word. fields are more of its container's.
func web(word, fields string) string {
	return `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      volumes: [{name: data, emptyDir: {}}]
      containers:
        - <<:
            name: web
            image: "busybox:1.35"
            command: [sh, -c, "echo ` + word + ` >/data/index.html; echo serving; trap exit TERM; httpd -f -p 8080 -h /data & wait"]
            ports: [{name: http, containerPort: 8080}]
            volumeMounts: [{name: data, mountPath: /data}]
            readinessProbe: {tcpSocket: {port: http}, periodSeconds: 1}
          ` + fields + `
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}
`
}

const asksWeb = "for try in $(seq 20); do wget -qO- http://web 2>/dev/null && exit; sleep 1; done; exit 1"

// deploys writes a config with that stanza and one test in the cluster.
func (p *project) deploys(stanza, script string) {
	p.needsLocalNode()
	p.script(script)
	p.write("verify.yaml", p.read("verify.yaml")+p.text(stanza)+"\n")
}

const rawApp = "manifests: {rawYaml: [app.yaml]}"

// The shop's tests do not retry, so this also shows that its Services have routes by then. It runs alone, since a busy node lags more.
func TestTheShop(t *testing.T) {
	p := newSerialProject(t).withBuildTools()
	p.check(os.CopyFS(p.dir, os.DirFS("../examples/shop")))
	p.run(0, "run").says("building", "3 passed").never("warning")
	p.wantApplication()
	p.run(0, "run").says("is up to date", "3 passed").never("building")

	p.write("main.go", strings.Replace(p.read("main.go"), `r.PathValue("item")`, `r.PathValue("item") + "s"`, 1))
	p.run(1, "run").says(`\[pod/shop-\S+\] .* no price for "teas"`, "3 failed")
	p.wantApplication()
}

func TestOnlyWhatTheRunCreatedIsRemoved(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {own: kept}}")
	p.write("app.yaml", web("hello", "")+"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {added: x}}")
	p.deploys(rawApp, asksWeb)
	p.run(0, "run", "--events").prints("check", "hello").says("configmap/theirs, which existed before and will be left")
	p.wantApplication("configmap/theirs")
	p.wantMatches(p.kubectl("get", "events", "--field-selector", "reason=TestPassed"), "deployment/web")

	p.deploys(rawApp, graceful)
	p.start("run").awaits(`\[check\] up`).signal(syscall.SIGTERM).exits(143)
	p.wantApplication("configmap/theirs")

	p.start("run").awaits(`\[check\] up`).signal(syscall.SIGKILL).exits(-1)
	p.start("clean", "--run-id", "other").exits(0)
	p.start("clean").exits(0).says("removed Deployment .*/web")
	p.wantApplication("configmap/theirs")
}

func TestDeployThroughAFlakyAPI(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("hello", ""))
	p.deploys(rawApp, asksWeb)
	applies := func(r *http.Request) bool { return r.Method == http.MethodPatch }
	p.through(fp.On(fp.First(2, applies), fp.LoseReply(fp.Answer(504))), fp.On(fp.Share(1, 0.2, fp.Any), fp.Answer(429, 500, 503)))
	p.run(0, "run").never("existed before")
	p.wantApplication()
}

func TestRenderDeployAndDelete(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}")
	p.write("base/app.yaml", web("hello", "image: app:any-tag")+"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {image: app}}")
	p.write("base/kustomization.yaml", "resources: [app.yaml]")
	p.write("overlay/kustomization.yaml", "resources: [../base]\ncommonAnnotations: {from: overlay}")
	p.deploys(`
		manifests: {kustomize: {paths: [overlay]}, hooks: {before: [{host: {command: [/bin/sh, -c, "echo render >>log"]}}]}}
		deploy: {kubectl: {hooks: {after: [{host: {command: [/bin/sh, -c, "echo $SKAFFOLD_NAMESPACES >>log"]}}]}}}`, asksWeb)
	p.wantMatches(p.run(0, "render", "-i", "app=busybox:1.35").stdout.String(), "from: overlay", "image: busybox:1.35", "  image: app\n")

	p.run(0, "deploy", "-i", "app=busybox:1.35")
	p.wantMatches(p.read("log"), "^render\nrender\n"+p.namespace+"\n$")
	p.run(0, "--wait-for", "deploy/web", "--wait-for", "svc/web").prints("check", "hello")
	p.run(0, "run", "-i", "app=busybox:1.35").says("deployment/web, which existed before")
	p.run(0, "clean").never("removed")
	p.run(0, "delete").says("deleted deployment/web", "left configmap/theirs")
	p.wantApplication("configmap/theirs")
	p.run(0, "delete", "--force")
	p.wantApplication()
}

func TestAnApplicationThatDoesNotComeUp(t *testing.T) {
	t.Parallel()
	for code, c := range map[string]struct{ manifest, says string }{
		"image-not-found":      {web("x", "image: busybox:nope"), "deployment/web: cannot pull"},
		"command-not-found":    {web("x", "command: [absent]"), `"absent" not found`},
		"crash-loop":           {web("x", "command: [sh, -c, 'echo no database; exit 1']"), `last lines: \| no database`},
		"probe-failing":        {web("x", "readinessProbe: {tcpSocket: {port: 1}, periodSeconds: 1}"), `(?s)Readiness probe failed.*\| serving`},
		"secret-missing":       {web("x", "envFrom: [{secretRef: {name: db}}]"), `Secret "db"`},
		"pod-refused":          {strings.Replace(web("x", ""), "      volumes:", "      priorityClassName: absent\n      volumes:", 1), "PriorityClass"},
		"service-no-endpoints": {strings.Replace(web("x", ""), "selector: {app: web}", "selector: {app: typo}", 1), "app=typo"},
		"request-refused":      {web("x", "imagePullPolicy: Sometimes"), "Sometimes"},
		"deploy-failed":        {web("x", "") + "---\n{apiVersion: example.com/v1, kind: Absent, metadata: {name: a}}", "does not know the kind Absent"},
		"object-failed": {
			web("x", "") + "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, " +
				"containers: [{name: m, image: 'busybox:1.35', command: [sh, -c, 'echo no such table; exit 1']}]}}}}", `(?s)job/migrate has failed.*\| no such table`,
		},
	} {
		t.Run(code, func(t *testing.T) {
			p := newProject(t)
			p.write("app.yaml", c.manifest)
			p.deploys(rawApp, "true")
			p.run(3, "run", "--patience=6s").diagnoses("error", code).diagnoses("skipped", "need-unmet").says(c.says)
			p.wantApplication()
		})
	}
}

func TestAFailedDeployIsUndone(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("x", "readinessProbe: {exec: {command: ['false']}}"))
	p.deploys(rawApp+"\ndeploy: {statusCheckDeadlineSeconds: 5}", "true")
	p.run(3, "deploy").says("timed out after 5s")
	p.wantApplication()
}

func TestACrashThatHealsIsReported(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("x", "command: [sh, -c, '[ -e /data/tried ] || { touch /data/tried; exit 5; }; exec httpd -f -p 8080']"))
	p.deploys(rawApp, "true")
	p.run(0, "run").says(`warning: deployment/web is ready, but container "web" .* crashed .* exit code 5`)
}

func TestABrokenOldRevisionDoesNotFailTheNewOne(t *testing.T) {
	p := newProject(t)
	p.apply(web("old", "image: busybox:nope"))
	p.await("the old pod to fail", func() bool { return strings.Contains(p.kubectl("get", "pods"), "Image") })
	p.write("app.yaml", web("new", "command: [sh, -c, 'sleep 3; echo new >/data/index.html; exec httpd -f -p 8080 -h /data']"))
	p.deploys(rawApp, asksWeb)
	p.run(0, "run").prints("check", "new")
}

func TestNamespacesAndDefinitionsComeFirst(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", "{apiVersion: $NAMESPACE.example.com/v1, kind: Widget, metadata: {name: w, namespace: $NAMESPACE-own}}\n---\n"+widgets+
		"\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE-own}}")
	p.deploys(rawApp, "true")
	p.run(0, "run").says("created widget/w", "names its own namespace")
	if left := p.kubectl("get", "namespaces,customresourcedefinitions", "-o", "name"); strings.Contains(left, p.namespace+"-own") || strings.Contains(left, p.namespace+".") {
		t.Errorf("left behind:\n%s", left)
	}
}

const widgets = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$NAMESPACE.example.com},
  spec: {group: $NAMESPACE.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`

func TestEphemeralNamespacesDoNotCollide(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("hello", ""))
	p.deploys(rawApp, asksWeb)
	first, second := p.start("run", "-n", "", "--ephemeral-namespace"), p.start("run", "-n", "", "--ephemeral-namespace")
	for _, r := range []*process{first, second} {
		r.exits(0).prints("check", "hello").never("existed before")
		_, rest, _ := strings.Cut(r.stderr.String(), "namespace ")
		if name, _, _ := strings.Cut(rest, ","); strings.Contains(p.kubectl("get", "namespaces"), name) {
			t.Errorf("namespace %s is still there", name)
		}
	}
}

func TestKeepLeavesTheApplication(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("hello", ""))
	p.deploys(rawApp, "false")
	p.start("run", "--keep=failed").exits(1).says("KEPT Deployment", `delete deployments.apps web`, `\[pod/web-\S+\] serving`)
	p.wantMatches(strings.Join(p.application(), " "), "deployment.apps/web")
}

func TestHelm(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"helm3", "helm4"} {
		t.Run(version, func(t *testing.T) {
			p := newProject(t)
			p.needsLocalNode()
			bin := os.Getenv("VERIFY_TEST_TOOLS") + "/" + version + "/bin"
			p.env = []string{"PATH=" + bin, "FROM_ENV=env"}
			p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
			p.write("chart/templates/web.yaml", web("{{.Values.a}}-{{.Values.b.c}}-{{.Values.d}}-{{.Values.e}}", "image: app"))
			p.write("values.yaml", "a: file")
			p.deploys(`
				build: {artifacts: [{image: app}]}
				deploy:
				  helm:
				    releases:
				      - {name: web, chartPath: chart, valuesFiles: [values.yaml], setValues: {b: {c: 1}}, overrides: {e: over},
				         setValueTemplates: {d: "{{.FROM_ENV}}{{.IMAGE_TAG_app}}"}}`, asksWeb)
			const image = "--images=app=busybox:1.35"
			p.wantMatches(p.run(0, "render", image).stdout.String(), "image: busybox:1.35", "file-1-env1.35-over")
			p.run(0, "run", image).prints("check", "file-1-env1.35-over")
			p.wantApplication()
			p.run(3, "run", "--images=app=busybox:nope").diagnoses("error", "image-not-found")
			p.wantApplication()

			p.check(exec.Command(bin+"/helm", "install", "-n", p.namespace, "web", p.dir+"/chart", "--set", "b.c=0").Run())
			p.run(0, "run", image).says("release web, which existed before")
			p.run(0, "delete").says("left release web")
			p.run(0, "delete", "--force")
			p.run(0, "deploy", image)
			p.run(0, "delete").says("uninstalled release web")
		})
	}
}

func TestAnOlderPodNeverAnswersTheTest(t *testing.T) {
	p := newProject(t)
	p.apply(web("old", "lifecycle: {preStop: {exec: {command: [sleep, '6']}}}"))
	p.kubectl("rollout", "status", "deployment/web")
	p.write("app.yaml", web("new", ""))
	p.deploys(rawApp, graceful)
	r := p.start("run").awaits("created Job")
	if running := p.kubectl("get", "pods", "-l", "app=web", "--field-selector", "status.phase=Running", "-o", "name"); strings.Count(running, "pod/") != 1 {
		t.Errorf("the test began beside:\n%s", running)
	}
	r.signal(interrupt).exits(130)
}

func TestAStatefulSetThatIsUpdatedByHand(t *testing.T) {
	p := newProject(t)
	set := func(word, fields string) {
		p.write("app.yaml", strings.Replace(web(word, fields), "kind: Deployment\nmetadata: {name: web}\nspec:",
			"kind: StatefulSet\nmetadata: {name: web}\nspec:\n  updateStrategy: {type: OnDelete}", 1))
	}
	p.deploys(rawApp, "true")
	set("x", "image: busybox:nope")
	p.run(3, "run").diagnoses("error", "image-not-found")
	set("old", "")
	p.run(0, "deploy")
	set("new", "")
	p.run(3, "run").says("pod web-0 is of an older revision")
}

func TestHelmHooksAreDiagnosedAndRemoved(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: hooked, version: 1.0.0}")
	p.write("chart/templates/hook.yaml", `
		apiVersion: batch/v1
		kind: Job
		metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}
		spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: "busybox:{{.Values.tag}}", command: ["true"]}]}}}`)
	const release = "deploy: {helm: {releases: [{name: hooked, chartPath: chart, setValues: {tag: TAG}}]}}"
	p.deploys(strings.Replace(release, "TAG", "latest", 1), "true")
	p.run(0, "run").wantApplication()
	p.deploys(strings.Replace(release, "TAG", "nope", 1), "true")
	p.run(3, "run").diagnoses("error", "image-not-found").says("job/hook").wantApplication()
}

func TestDeleteTakesHooksAndEarlierGeneratedConfigAlong(t *testing.T) {
	p := newProject(t).withBuildTools()
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	p.write("chart/templates/hook.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}}")
	p.write("verify.yaml", `
		apiVersion: verify/v1
		manifests: {kustomize: {paths: [.]}}
		deploy: {helm: {releases: [{name: web, chartPath: chart}]}}`)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: word-2222222222}}")
	for _, word := range []string{"first", "second"} {
		p.write("kustomization.yaml", "configMapGenerator: [{name: word, literals: [WORD="+word+"]}]")
		p.run(0, "deploy")
	}
	p.run(0, "delete").never("warning")
	p.wantApplication("configmap/word-2222222222")
}

func TestAnObjectThatIsBeingDeletedIsWaitedFor(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: app, finalizers: [example.com/hold]}}")
	p.kubectl("delete", "configmap/app", "--wait=false")
	p.write("app.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}}")
	p.deploys(rawApp, "true")
	run := p.start("run").awaits(`waiting for the deletion of configmap/app \(held by finalizer example.com/hold`)
	p.kubectl("patch", "configmap/app", "--type=merge", "-p", `{"metadata": {"finalizers": null}}`)
	run.finishes(0).says("created configmap/app")
	p.wantApplication()
}

func TestARemovedAPIVersionIsNamed(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", strings.Replace(web("x", ""), "apps/v1", "apps/v1beta1", 1))
	p.deploys(rawApp, "true")
	p.run(3, "run").says(`"apps/v1beta1"; the cluster has it as apiVersion: apps/v1\n`).never("CustomResourceDefinition")
}
