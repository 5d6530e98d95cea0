//go:build integration

package integration

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestDevFollowsEachKindOfInput(t *testing.T) {
	p := helmProject(t)
	configMap := func(name string) string { return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}" }
	job := func(name, script string) string {
		return "{apiVersion: batch/v1, kind: Job, metadata: {name: " + name + "}, spec: {template: {spec: {restartPolicy: Never, " +
			"containers: [{name: " + name + ", image: 'busybox:1.35', command: [sh, -c, '" + script + "']}]}}}}"
	}
	const release = "deploy: {helm: {releases: [{name: web, chartPath: chart}]}}\n"
	const config = `apiVersion: verify/v1
manifests: {kustomize: {paths: [overlay]}}
setup: [{create: fixture.yaml}]
verify:
  - {name: first, watch: [], host: {command: ["true"]}}
  - {name: check, executionMode: {kubernetesCluster: {jobManifestPath: check.yaml}}}
`
	p.write("chart/templates/a.yaml", configMap("charted"))
	p.write("overlay/kustomization.yaml", "resources: [../base]")
	p.write("base/kustomization.yaml", "resources: [migrate.yaml]")
	p.write("base/migrate.yaml", job("migrate", "echo 1"))
	p.write("fixture.yaml", configMap("fixture"))
	p.write("test.env", "CODE=0")
	p.write("verify.yaml", config+release)
	l := p.dev("--poll", "--env-file=test.env")
	p.wantMatches(l.round("nothing can run"), "check.yaml")
	p.write("check.yaml", job("check", "exit $CODE"))
	l.round("2 passed", "deploy:app", "setup:1:create", "first", "check")

	p.write("test.env", "CODE=1")
	l.round(`1 passed, 1 failed \(2 of 2 run\), after test.env`, "first", "check")
	p.write("base/migrate.yaml", job("migrate", "echo 2"))
	p.wantMatches(l.round("1 passed, 1 failed", "deploy:app", "first", "check"), "replacing job/migrate", `(?s)check: created.*first: passed`)
	p.write("check.yaml", job("check", "true"))
	l.round(`2 passed \(1 of 2 run\)`, "check")
	p.write("chart/templates/a.yaml", configMap("renamed"))
	l.round("2 passed", "deploy:app", "first", "check")
	p.write("fixture.yaml", configMap("other"))
	l.round("2 passed", "reset:setup", "deploy:app", "setup:1:create", "first", "check")
	p.wantMatches(p.configMaps(), "^configmap/kube-root-ca.crt\nconfigmap/other\nconfigmap/renamed\n$")
	p.write("verify.yaml", config)
	p.wantMatches(l.round("2 passed", "deploy:app", "first", "check"), "removed Helm release")
	l.signal(syscall.SIGINT).finishes(130)
	p.wantApplication()
}

func TestDevRebuildsOnlyTheArtifactThatChanged(t *testing.T) {
	p := buildProject(t)
	p.env = append(p.env, "VERIFY_DEFAULT_REPO=")
	for _, name := range []string{"a", "b"} {
		p.write(name+"/Dockerfile", "FROM busybox:1.35\nCOPY . /src\nCMD [\"ls\", \"/src\"]")
		p.write(name+"/.dockerignore", "*.log")
	}
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build: {artifacts: [{image: $NAMESPACE-a, context: a}, {image: $NAMESPACE-b, context: b}]}
		verify: [{name: a, container: {image: $NAMESPACE-a}}, {name: b, container: {image: $NAMESPACE-b}}]`)
	build := "build:" + p.namespace
	l := p.dev("--patience=1s")
	l.round("2 passed", build+"-a", build+"-b", "a", "b")
	p.write("a/debug.log", "ignored")
	p.write("b/new/file", "x")
	p.wantMatches(l.round(`2 passed \(1 of 2 run\), after b/new/file,`, build+"-b", "b"), `\[b\] new`)
	p.write("a/Dockerfile", "FROM busybox:1.35\nCMD [\"false\"]")
	l.round("1 passed, 1 failed", build+"-a", "a")
	p.write("verify.yaml", strings.Replace(p.read("verify.yaml"), ", {image: "+p.namespace+"-b, context: b}", "", 1))
	l.ends("0 passed, 1 failed, 1 in error")
	l.press("q")
	l.finishes(1)
}

// ends is round for where it does not matter which tasks speak.
func (l *devLoop) ends(line string) string {
	l.Helper()
	text := l.until(`(?m)^round \d+: .*\n`)
	l.wantMatches(text, `(?m)^round \d+: `+line)
	return text
}

func helmProject(t *testing.T) *project {
	p := newProject(t)
	p.needsLocalNode()
	p.env = []string{"PATH=" + os.Getenv("VERIFY_TEST_TOOLS") + "/helm3/bin:" + os.Getenv("PATH")}
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	return p
}

func webWithConfig(word string) string {
	return web("$WORD", "envFrom: [{configMapRef: {name: words}}]") + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: words}, data: {WORD: '" + word + "'}}\n"
}

func TestNoPodWithOlderConfigAnswersATest(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", webWithConfig("old"))
	p.deploys(rawApp, asksWeb)
	p.run(0, "deploy")
	p.write("app.yaml", webWithConfig("new"))
	p.run(0, "run").prints("check", "new")
}

func TestDevKeepsAReleaseTrueToItsConfig(t *testing.T) {
	p := helmProject(t)
	p.write("chart/values.yaml", "word: default")
	p.write("chart/templates/web.yaml", webWithConfig("{{.Values.word}}"))
	release := func(fields string) {
		p.deploys("deploy: {helm: {releases: [{chartPath: chart, "+fields+"}]}}", asksWeb)
	}
	release("name: one, setValues: {word: set}")
	l := p.dev("--keep=failed")
	p.wantMatches(l.ends("1 passed"), `\[check\] set`)
	release("name: one")
	p.wantMatches(l.ends("1 passed"), `\[check\] default`)
	release("name: two")
	p.wantMatches(l.ends("1 passed"), "removed Helm release .*/one")
	l.press("q")
	l.finishes(0)
	p.wantApplication()
}

func TestDevLeavesNoStaleSetup(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	configMap := func(name, value string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {v: '" + value + "'}}"
	}
	config := func(steps, ending string) {
		p.write("verify.yaml", "apiVersion: verify/v1\nmanifests: {rawYaml: [k8s]}\nsetup: ["+steps+"]\n"+
			"teardown: [{event: {resource: configmap/source, reason: "+ending+", message: m}}]\nverify: [{name: check, host: {command: [sh, check.sh]}}]")
	}
	p.write("check.sh", `kubectl get -n $VERIFY_NAMESPACE configmaps -o 'jsonpath={.items[*].data.v}'`)
	p.write("k8s/source.yaml", configMap("source", "1"))
	p.check(os.Symlink("an editor's lock", p.dir+"/k8s/.#source.yaml"))
	config(`{get: {resource: configmap/source, jsonPath: .data.v, as: V}}, {create: {inline: `+configMap("copy", "copy-{{.V}}")+`}}`, "First")
	l := p.dev("--report-dir=out")
	p.wantMatches(l.ends("1 passed"), `\] copy-1 1\n`)
	p.write("k8s/source.yaml", configMap("source", "2"))
	l.ends("setup failed; 1 test not run")
	p.wantMatches(l.ends("1 passed"), `\] copy-2 2\n`)
	config("{apply: {inline: "+configMap("source", "fixture")+"}}", "Second")
	if p.wantMatches(l.ends("1 passed"), `\] fixture\n`); len(p.events("First")) != 2 || len(p.events("Second")) != 0 {
		t.Error("a setup was not undone by its own teardown")
	}
	config("", "Third")
	p.wantMatches(l.ends("1 passed"), `\] 2\n`)
	p.write("check.sh", "kubectl delete -n $VERIFY_NAMESPACE configmap source")
	l.ends("1 passed")
	l.press("q")
	if l.finishes(3); p.report().Outcome != "error" {
		t.Error("the report lacks the teardown that failed")
	}
}

func TestDevNoticesWhatIsSwappedOrTakenAway(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	own := p.namespace + "-own"
	for version, script := range map[string]string{"v1": "true", "v2": "false"} {
		p.write(version+"/verify.yaml", "{apiVersion: verify/v1, verify: [{name: check, host: {command: [sh, -c, '. ./body']}}]}")
		p.write(version+"/body", script)
	}
	p.write("hook.sh", "true")
	p.write("k8s/ns.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: "+own+"}}")
	p.write("k8s/in.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: in, namespace: "+own+"}}")
	const config = "{apiVersion: verify/v1, requires: [{path: v1}], manifests: {rawYaml: [k8s], hooks: {before: [{host: {command: [sh, hook.sh]}}]}}}"
	p.write("verify.yaml", config)
	l := p.dev()
	l.ends("1 passed")
	p.check(os.Remove(p.dir + "/k8s/ns.yaml"))
	l.ends(`1 passed \(1 of 1 run\)`)
	p.kubectl("get", "-n", own, "configmap/in")
	p.write("verify.yaml", strings.Replace(config, "v1}", "v2}", 1))
	l.ends("0 passed, 1 failed")
	p.write("hook.sh", "false")
	p.wantMatches(l.ends("deploy failed; 1 test not run"), `needs "deploy:`)
	l.press("q")
	l.finishes(3).awaits("removed Namespace " + own)
}
