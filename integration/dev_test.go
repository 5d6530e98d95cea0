//go:build integration

package integration

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// devLoop is a running `verify dev`, whose streams are joined.
type devLoop struct {
	*process
	keys io.Writer
	// seen is how much of the output earlier rounds took.
	seen int
}

func (p *project) dev(args ...string) *devLoop {
	p.limit = 10 * patience
	run := p.command(append([]string{"dev"}, args...)...)
	reader, writer, err := os.Pipe()
	p.check(err)
	run.cmd.Stdout, run.cmd.Stderr = writer, writer
	l := &devLoop{process: run, keys: must(run.cmd.StdinPipe())}
	run.launch()
	p.check(writer.Close())
	go func() { _, _ = io.Copy(&run.stdout, reader); _ = reader.Close() }()
	return l
}

func (l *devLoop) press(key string) { must(io.WriteString(l.keys, key+"\n")) }

// until returns the output from the end of the last call to the end of the next match.
func (l *devLoop) until(pattern string) string {
	l.Helper()
	wanted := regexp.MustCompile(pattern)
	l.await(pattern, func() bool { return l.hasEnded() || wanted.MatchString(l.all()[l.seen:]) })
	rest := l.all()[l.seen:]
	at := wanted.FindStringIndex(rest)
	if at == nil {
		l.Fatalf("it ended without printing %q", pattern)
	}
	l.seen += at[1]
	return rest[:at[1]]
}

var taskLine = regexp.MustCompile(`(?m)^((?:build|sync|deploy|setup|teardown|reset):\S+|[a-z]+): `)

// round wants the next round to end with such a line, after exactly those tasks have spoken.
func (l *devLoop) round(line string, tasks ...string) string {
	l.Helper()
	text := l.until(`(?m)^round \d+: .*\n`)
	var spoke []string
	for _, match := range taskLine.FindAllStringSubmatch(text, -1) {
		if match[1] != "verify" {
			spoke = append(spoke, match[1])
		}
	}
	slices.Sort(tasks)
	if spoke = slices.Compact(slices.Sorted(slices.Values(spoke))); !slices.Equal(spoke, tasks) || !regexp.MustCompile(`(?m)^round \d+: `+line).MatchString(text) {
		l.Fatalf("want %q from %v, but %v said:\n%s", line, tasks, spoke, text)
	}
	return text
}

// configMaps leaves out those of the loop's helper.
func (p *project) configMaps() string {
	return p.kubectl("get", "configmaps", "-l", "!verify/helper", "-o", "name")
}

const devService = `package main
import ("fmt"; "log"; "net/http")
func main() {
	log.Print("serving WORD")
	http.ListenAndServe(":8080", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "WORD") }))
}`

const devManifest = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: app, readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}}]}
`

const devConfig = `
apiVersion: verify/v1
build: {artifacts: [{image: app, context: app, ko: {fromImage: scratch}}]}
manifests: {rawYaml: [k8s/*.yaml]}
setup:
  - create: {inline: {apiVersion: v1, kind: ConfigMap, metadata: {name: fixture}}}
  - forward: {resource: deployment/web, port: 8080, as: WEB}
teardown:
  - event: {resource: deployment/web, reason: TornDown, message: done}
verify:
  - {name: asks, watch: ["want/*.txt"], host: {command: [sh, -c, 'curl -fsS $WEB | grep -xf want/word.txt']}}
  - {name: script, files: {/t: checks}, container: {image: "busybox:1.35", command: [sh, /t/run.sh]}, executionMode: {kubernetesCluster: {}}}
`

func TestTheDevLoop(t *testing.T) {
	p := buildProject(t)
	serve := func(word string) { p.write("app/main.go", strings.ReplaceAll(devService, "WORD", word)) }
	serve("one")
	p.write("app/go.mod", "module app\ngo 1.21")
	p.write("k8s/web.yaml", devManifest)
	p.write("k8s/extra.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: older}}")
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: older}}")
	p.write("want/word.txt", "one\n")
	p.write("checks/run.sh", "echo first")
	p.write("verify.yaml", devConfig)
	l := p.dev("--tail", "--report-dir=app/reports")
	everything := []string{"build:app", "deploy:app", "asks", "script"}
	l.round(`2 passed \(2 of 2 run\), after the start`, append(everything, "setup:1:create", "setup:2:forward")...)
	l.awaits(`\[pod/web-\S+\] .* serving one`)

	t.Log("a test's own input, after saves that change nothing")
	serve("one")
	p.write("app/main_test.go", "package main")
	p.write("checks/.run.sh.swp", "")
	p.write("checks/run.sh", "echo second")
	p.wantMatches(l.round(`2 passed \(1 of 2 run\), after checks/run.sh, [\d.]+s from save to verdict`, "script"), `\[script\] second`)

	t.Log("a source that breaks a test, which a change to another leaves alone")
	serve("two")
	p.wantMatches(l.round(`1 passed, 1 failed \(2 of 2 run\), after app/main.go.* \(synced\)`, "asks", "script"), "FAILED asks")
	p.write("checks/run.sh", "echo third")
	if l.round(`1 passed, 1 failed \(1 of 2 run\)`, "script"); p.reportIn("app/reports").Outcome != "failed" {
		t.Error("the report forgets the test that stands as failed")
	}
	l.press("f")
	l.round(`1 passed, 1 failed \(1 of 2 run\), after f`, "asks")
	p.write("want/word.txt", "two\n")
	l.round(`2 passed \(1 of 2 run\)`, "asks")
	l.awaits(`\[pod/web-\S+\] .* serving two`)

	t.Log("a superseded round")
	p.write("checks/run.sh", "echo hanging; sleep 600")
	l.awaits(`\[script\] hanging`)
	hanging := p.awaitHeldPod()
	p.write("checks/run.sh", "true")
	l.round("superseded", "script")
	l.round(`2 passed \(1 of 2 run\)`, "script")
	p.await("the superseded pod to go", func() bool { return !slices.Contains(p.objects(), "pod/"+hanging) })

	t.Log("a broken config, build and deployment")
	p.write("verify.yaml", devConfig+"nonsense: 1")
	p.wantMatches(l.round("nothing can run"), `verify.yaml:\d+:1: .*nonsense`)
	p.write("verify.yaml", devConfig+"# mended")
	l.round(`2 passed \(0 of 2 run\)`)
	p.write("app/main.go", "package main\nimport \"app/absent\"")
	l.round("build failed; 2 tests not run", "sync:app", "asks", "script")
	serve("two")
	l.round(`2 passed \(2 of 2 run\)`, "asks", "script")
	p.write("k8s/web.yaml", strings.Replace(devManifest, "image: app", "image: 'busybox:nope'", 1))
	p.wantMatches(l.round("deploy failed; 2 tests not run", "build:app", "deploy:app", "asks", "script"), "no such tag")
	p.write("k8s/web.yaml", devManifest)
	l.round("2 passed", "build:app", "deploy:app", "asks", "script")

	t.Log("dropped objects")
	p.check(os.Remove(p.dir + "/k8s/extra.yaml"))
	l.round("2 passed", "deploy:app", "asks", "script")
	p.wantMatches(p.configMaps(), "^configmap/fixture\nconfigmap/kube-root-ca.crt\nconfigmap/older\n$")

	l.press("")
	if l.round(`2 passed \(2 of 2 run\), after Enter`, "asks", "script"); len(p.events("TornDown")) > 0 {
		t.Error("teardown has run already")
	}
	l.press("q")
	if l.finishes(0); len(p.events("TornDown")) != 1 {
		t.Error("teardown has not run once")
	}
	p.wantApplication("configmap/older")
}
