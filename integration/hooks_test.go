//go:build integration

package integration

import (
	"strings"
	"testing"
)

const containerHooks = `hooks: {
  before: [{container: {podName: "web-*", command: [sh, -c, "echo old=$(cat /data/index.html)"]}}],
  after: [
    {container: {podName: "web-*", containerName: "w?b", command: [sh, -c, "echo new=$(cat /data/index.html) >&2"]}},
    {container: {podName: "db-*", command: ["true"]}}]}`

func TestContainerHooks(t *testing.T) {
	t.Parallel()
	for name, stanza := range map[string]string{
		"kubectl": "manifests: {rawYaml: [chart/templates/all.yaml]}\ndeploy: {kubectl: {" + containerHooks + "}}",
		"helm":    "deploy: {helm: {releases: [{name: r, chartPath: chart}], " + containerHooks + "}}",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.hosts()
			p.apply(`{apiVersion: v1, kind: Pod, metadata: {name: web-of-others}, spec: {terminationGracePeriodSeconds: 0,
				containers: [{name: web, image: "busybox:1.35", command: [sleep, "600"]}]}}`)
			p.kubectl("wait", "--for=condition=Ready", "--timeout=3m", "pod/web-of-others")
			p.writeChart(web("one", ""))
			p.config(stanza)

			p.start("deploy").exits(0).says(
				`deploy:app: the hook .*old=.* did not run`, `\| new=one`, `warning: the hook .true. did not run: .* podName "db-\*"`,
			).never("web-of-others")
			p.writeChart(web("two", ""))
			p.start("deploy").exits(0).says(`(?s)\| old=one.*\| new=two`).never(`new=one|web-of-others`)
		})
	}
}

func TestAContainerHookRunsOnceInAContainerAndCanFail(t *testing.T) {
	p := newProject(t)
	config := func(script string) {
		p.config(rawApp + "\ndeploy: {kubectl: {hooks: {after: [{container: {command: [sh, -c, '" + script + "']}}]}}}")
	}
	p.write("app.yaml", web("one", ""))
	config("echo seeded")
	l := p.dev()
	p.wantMatches(l.until(`round 1: ready`), `\| seeded`)
	p.write("app.yaml", web("one", "")+configMap("extra", "a"))
	if round := l.until(`round 2: ready`); strings.Contains(round, "| seeded") {
		t.Errorf("it ran again:\n%s", round)
	}
	config("echo why; exit 7")
	p.wantMatches(l.until(`round 3: deploy failed; nothing was tested`), `exited with code 7 in pod/web-\S+/web`, `\| why`)
	l.press("q")
	l.exits(3)
	p.wantApplication()
}

func TestAHookChangesTheManifests(t *testing.T) {
	p := newProject(t)
	p.hosts()
	p.write("app.yaml", configMap("plain", "written"))
	p.writeChart(configMap("charted", "written"))
	p.config(`manifests:
  rawYaml: [app.yaml]
  helm: {releases: [{name: r, chartPath: chart}]}
  hooks:
    after:
      - host: {command: [sh, -c, 'echo noise >&2; sed s/written/changed/'], withChange: true}
      - host: {command: [sh, -c, 'cat >seen; echo not manifests']}`)
	if out := p.run(0, "render").stdout.String(); strings.Count(out, ": changed") != 2 || strings.Contains(out, "written") {
		t.Errorf("rendered:\n%s", out)
	}
	p.wantMatches(p.read("seen"), "plain: changed")
	p.run(0, "deploy")
	p.wantField("configmap/plain", ".data.plain", "changed")
	p.wantField("configmap/charted", ".data.charted", "changed")
}

func TestSkaffoldsDeployHooksSeeAReadyApplicationAndItsVariables(t *testing.T) {
	p := newProject(t)
	p.hosts()
	other := p.newNamespace()
	p.write("app.yaml", web("one", "")+"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: "+other+"}}")
	p.write(".skaffold/config", "global: {default-repo: localhost:5000/team, multi-level-repo: true}")
	p.write("verify.yaml", `
		apiVersion: skaffold/v4beta11
		kind: Config
		manifests: {rawYaml: [app.yaml]}
		deploy:
		  kubectl:
		    hooks:
		      after:
		        - host: {command: [sh, -c, 'env | grep ^SKAFFOLD_']}
		        - host: {command: [kubectl, get, deployment/web, -o, 'jsonpath=ready={.status.readyReplicas}']}`)
	p.start("deploy", "--run-id=mine").exits(0).says(
		`\| ready=1`, "SKAFFOLD_RUN_ID=mine", "SKAFFOLD_DEFAULT_REPO=localhost:5000/team", "SKAFFOLD_MULTI_LEVEL_REPO=true",
		"SKAFFOLD_WORK_DIR=/", `SKAFFOLD_KUBE_CONTEXT=\S`, `SKAFFOLD_NAMESPACES=\S*`+other, `SKAFFOLD_NAMESPACES=\S*`+p.namespace)
}

func TestAnAfterHookRunsInThePodsThatTheTestsMeet(t *testing.T) {
	t.Parallel()
	const wantsGood = "\ndeploy: {kubectl: {hooks: {after: [{container: {command: [sh, -c, 'echo word=$WORD; test $WORD = good']}}]}}}"
	for kind, flag := range map[string]string{"ReplicaSet": "--status-check=true", "Deployment": "--status-check=false"} {
		t.Run(kind+" with "+flag, func(t *testing.T) {
			p := newProject(t)
			p.hosts(rawApp + wantsGood)
			p.write("app.yaml", wordServer(kind, "web", "env: [{name: WORD, value: broken}]"))
			p.start("deploy", flag).exits(3).says(`\| word=broken`)
			p.write("app.yaml", wordServer(kind, "web", "env: [{name: WORD, value: good}]"))
			p.start("deploy", flag).exits(0).says(`\| word=good`).never(`\| word=broken`)
		})
	}
	t.Run("a pod that is replaced after a setup step", func(t *testing.T) {
		p := newProject(t)
		p.hosts(rawApp+wantsGood, "setup: [{apply: {file: word.yaml}}]")
		p.write("app.yaml", wordServer("Deployment", "web", readsWord)+"---\n"+wordConfig("good"))
		p.write("word.yaml", wordConfig("broken"))
		p.start("run").exits(3).says(`(?s)\| word=good.*so it is replaced.*\| word=broken`).never(`\[check\] up`)
	})
}
