//go:build integration

package integration

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/verify/verify/pkg/result"
)

// wordServer is a workload of that kind, with the label app=web, that answers with $WORD as it was when its pod started.
// fields are more of its container's.
func wordServer(kind, name, fields string) string {
	return `
apiVersion: apps/v1
kind: ` + kind + `
metadata: {name: ` + name + `}
spec:
  selector: {matchLabels: {app: web, name: ` + name + `}}
  template:
    metadata: {labels: {app: web, name: ` + name + `}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - <<:
            name: web
            image: "busybox:1.35"
            command: [sh, -c, "echo $WORD >/tmp/index.html; httpd -p 8080 -h /tmp; until [ -e /tmp/die ]; do sleep 0.2; done; exit 2"]
            readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
          ` + fields + `
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}}
`
}

const readsWord = "envFrom: [{configMapRef: {name: word}}]"

func wordConfig(word string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: word}, data: {WORD: " + word + "}}"
}

// heldTest is a host test that says "started", and passes once the file "go" exists.
const heldTest = `verify: [{name: check, host: {command: [/bin/sh, -c, 'echo started; until [ -e go ]; do /bin/sleep 0.1; done']}}]`

func (p *project) tested() result.Tested {
	var report struct {
		Tested result.Tested `json:"tested"`
	}
	p.check(json.Unmarshal([]byte(p.read("out/report.json")), &report))
	return report.Tested
}

func TestOwnStalePodsAreReplaced(t *testing.T) {
	t.Parallel()
	t.Run("a ReplicaSet whose template has changed", func(t *testing.T) {
		p := newProject(t)
		p.deploys(rawApp, asksWeb)
		p.write("app.yaml", wordServer("ReplicaSet", "web", "env: [{name: WORD, value: old}]"))
		p.run(0, "deploy")
		p.write("app.yaml", wordServer("ReplicaSet", "web", "env: [{name: WORD, value: new}]"))
		p.run(0, "run").says("is older than its template, so it is replaced").prints("check", "new")
	})
	t.Run("config that was changed behind an equal digest", func(t *testing.T) {
		p := newProject(t)
		p.deploys(rawApp, asksWeb)
		p.write("app.yaml", wordServer("Deployment", "web", readsWord)+"---\n"+wordConfig("good"))
		p.run(0, "deploy")
		p.run(0, "run").prints("check", "good").never("replaced|warning")

		p.apply(wordConfig("edited"))
		p.kubectl("delete", "pods", "-l", "app=web")
		p.kubectl("rollout", "status", "deployment/web")
		p.run(0, "run").says("started before configmap/word was last written, by verify .* so it is replaced").prints("check", "good")
	})
	t.Run("a completed Job whose config someone else has changed", func(t *testing.T) {
		p := newProject(t)
		p.deploys(rawApp, "true")
		p.write("app.yaml", `
			apiVersion: batch/v1
			kind: Job
			metadata: {name: migrate}
			spec:
			  backoffLimit: 0
			  template:
			    spec:
			      restartPolicy: Never
			      containers: [{name: c, image: "busybox:1.35", command: [sh, -c, "sleep 1; test $WORD = good"], `+readsWord+`}]`)
		p.apply(wordConfig("good"))
		p.run(0, "deploy")
		p.run(0, "run").never("replaced")
		p.kubectl("patch", "configmap/word", "-p", `{"data": {"WORD": "broken"}}`)
		p.start("run").exits(3).says("job/migrate .* so it is replaced")
	})
	t.Run("a Pod whose config a later step changes", func(t *testing.T) {
		p := newProject(t)
		p.write("app.yaml", wordConfig("old")+`
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: "busybox:1.35", command: [sh, -c, "echo $WORD >/word; exec sleep 600"], `+readsWord+`}]`)
		p.write("word.yaml", wordConfig("new"))
		p.write("verify.yaml", "apiVersion: verify/v1\n"+rawApp+"\nsetup: [{apply: {file: word.yaml}}]\n"+heldTest)
		run := p.start("run").awaits(`\] started`)
		p.wantMatches(p.kubectl("exec", "web", "--", "cat", "/word"), "^new")
		p.write("go", "")
		run.finishes(0)
		p.wantApplication()
	})
}

func TestForeignStalePodsStopTheRun(t *testing.T) {
	t.Parallel()
	t.Run("older config in what is waited for", func(t *testing.T) {
		p := newProject(t)
		p.apply(wordConfig("old") + "\n---" + wordServer("Deployment", "web", readsWord))
		p.script("true")
		p.run(0, "--wait-for", "deployment/web").says(`TESTED\n +deployment/web +1 pod +busybox:1.35@sha256:`)

		started := p.kubectl("get", "pods", "-o", "jsonpath={..startedAt}")
		for word := 0; p.kubectl("get", "configmap/word", "--show-managed-fields", "-o", "jsonpath={..time}") <= started; word++ {
			p.apply(wordConfig("new" + strings.Repeat("er", word)))
		}
		p.run(3, "--wait-for", "deployment/web", "--patience=1s").diagnoses("error", "stale-pod").says("rollout restart deployment/web")
	})
	t.Run("an older build behind the Service", func(t *testing.T) {
		p := newProject(t).withBuildTools()
		p.deploys(rawApp+"\nbuild: {artifacts: [{image: shop}]}", asksWeb)
		p.write("Dockerfile", "FROM busybox:1.35\nENV WORD=old")
		p.write("app.yaml", wordServer("Deployment", "before-renaming", "image: shop"))
		p.run(0, "deploy")

		p.write("Dockerfile", "FROM busybox:1.35\nENV WORD=new")
		p.write("app.yaml", wordServer("Deployment", "web", "image: shop"))
		p.run(3, "run").diagnoses("error", "leftover-in-use").says("delete deployment/before-renaming")
		p.run(0, "deploy").says("warning: .* of deployment/before-renaming")

		// Without the marks, only its image gives it away.
		p.kubectl("label", "deployment/before-renaming", "verify/created-")
		p.run(3, "run", "--patience=1s").says("of deployment/before-renaming, which service/web selects, runs")
	})
	t.Run("an earlier deploy is all that the Service selects", func(t *testing.T) {
		p := newProject(t)
		p.deploys(rawApp, asksWeb)
		p.write("app.yaml", wordServer("Deployment", "before-renaming", "env: [{name: WORD, value: old}]"))
		p.run(0, "deploy")

		renamed := wordServer("Deployment", "web", "env: [{name: WORD, value: new}]")
		p.write("app.yaml", strings.ReplaceAll(renamed, "app: web, name:", "app: misspelt, name:"))
		p.start("run").exits(3).says("was left by an earlier `verify deploy`", "delete deployment/before-renaming").never(`\[check\] old`)

		p.start("run", "--wait-for", "deployment/before-renaming").exits(0).says(`\[check\] old`)
	})
	t.Run("someone else's pods behind the Service", func(t *testing.T) {
		p := newProject(t)
		others, _, _ := strings.Cut(wordServer("Deployment", "others", "env: [{name: WORD, value: theirs}]"), "---")
		p.apply(others)
		p.kubectl("rollout", "status", "deployment/others")
		p.deploys(rawApp, asksWeb)

		own := wordServer("Deployment", "web", "env: [{name: WORD, value: ours}]")
		p.write("app.yaml", own)
		p.run(0, "run").says("warning: service/web also sends requests to deployment/others, which this run does not deploy")
		p.write("app.yaml", strings.ReplaceAll(own, "app: web, name:", "app: misspelt, name:"))
		p.run(0, "run").says("warning: service/web sends requests to deployment/others, .* and to no pod of this run")
	})
	t.Run("a tag that has moved", func(t *testing.T) {
		p := newProject(t).withBuildTools()
		image := "localhost:5000/" + p.namespace + "/shop:dev"
		push := func(word string) {
			p.write("Dockerfile", "FROM busybox:1.35\nENV WORD="+word)
			p.shell(p.dir, "docker build -q -t $IMAGE . && docker push -q $IMAGE && docker rmi $IMAGE", "IMAGE="+image)
		}
		p.deploys(rawApp, asksWeb)
		p.write("app.yaml", wordServer("Deployment", "web", "image: shop\n          imagePullPolicy: Always"))
		given := []string{"--images", "shop=" + image, "--default-repo=", "--patience=1s"}
		push("old")
		p.run(0, append(given, "deploy")...)
		push("new")
		p.run(3, append(given, "--wait-for", "deployment/web")...).diagnoses("error", "stale-pod").says("not what .*shop:dev means now")
		p.run(0, append(given, "run")...).prints("check", "new")
	})
}

func TestTheApplicationIsWatchedDuringTheTests(t *testing.T) {
	t.Parallel()
	during := func(t *testing.T) (*project, *process) {
		p := newProject(t)
		p.write("app.yaml", wordServer("Deployment", "web", readsWord)+"---\n"+wordConfig("good"))
		p.write("verify.yaml", "apiVersion: verify/v1\n"+rawApp+"\n"+heldTest)
		return p, p.start("run", "--report-dir=out").awaits(`\] started`)
	}
	t.Run("a crash and a test's own change are warnings", func(t *testing.T) {
		p, run := during(t)
		p.kubectl("exec", "deployment/web", "--", "touch", "/tmp/die")
		run.awaits("crashed during the tests, with exit code 2")
		p.kubectl("patch", "configmap/word", "-p", `{"data": {"WORD": "other"}}`)
		p.write("go", "")
		run.finishes(0)
		p.wantMatches(run.stdout.String(), `deployment/web +1 pod, 1 restart`, `warning: configmap/word was changed .* by kubectl-patch`)
		got := p.tested()
		if len(got.Warnings) != 2 || got.Workloads[0].Restarts != 1 || !strings.Contains(got.Workloads[0].Images[0].ID, "@sha256:") {
			t.Errorf("the report has %+v", got)
		}
		p.wantMatches(p.read("out/report.html"), "What was tested", "crashed during the tests")
	})
	t.Run("a GitOps controller's version voids the pass", func(t *testing.T) {
		p, run := during(t)
		p.kubectl("set", "env", "deployment/web", "WORD=theirs", "--field-manager=argocd-controller")
		p.write("go", "")
		run.finishes(3).says(`error +check .* application-replaced`, "deployment/web was changed during the tests, by argocd-controller")
		p.wantMatches(p.read("out/junit.xml"), `<error`)
	})
	t.Run("so does another run's chart", func(t *testing.T) {
		p := newProject(t).withBuildTools()
		p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
		p.write("chart/templates/web.yaml", wordServer("Deployment", "web", "env: [{name: WORD, value: first}]"))
		p.write("verify.yaml", "apiVersion: verify/v1\ndeploy: {helm: {releases: [{name: web, chartPath: chart}]}}\n"+heldTest)
		p.run(0, "deploy")
		run := p.start("--wait-for", "deployment/web").awaits(`\] started`)
		p.write("chart/templates/web.yaml", wordServer("Deployment", "web", "env: [{name: WORD, value: second}]"))
		p.run(0, "deploy")
		p.write("go", "")
		run.finishes(3).says("by another run of verify")
	})
}

func TestWhatMayNotBeReadIsSaidToBeUnchecked(t *testing.T) {
	p := newProject(t)
	p.apply(wordConfig("good") + "\n---" + wordServer("Deployment", "web", readsWord))
	p.apply(`
		apiVersion: rbac.authorization.k8s.io/v1
		kind: Role
		metadata: {name: gate}
		rules: [{apiGroups: ["", apps], resources: [pods, deployments, replicasets], verbs: [get, list]}]
		---
		apiVersion: rbac.authorization.k8s.io/v1
		kind: RoleBinding
		metadata: {name: gate}
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gate}
		subjects: [{kind: User, name: gate}]`)
	p.write("go", "")
	p.write("verify.yaml", "apiVersion: verify/v1\n"+heldTest)
	p.run(0, "--as", "gate", "--wait-for", "deployment/web").says("not checked: configmap/word, which you may not read")
}
