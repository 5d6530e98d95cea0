//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"
)

// These tests are about what a sync must not hide: each edit would fare otherwise in a new image and a new pod.

const firstAnswer = "one writable cache serve.sh word.txt"

func TestASyncDoesNotHideANewBaseImage(t *testing.T) {
	p := syncedProject(t)
	base := "base-" + p.namespace
	buildBase := func(edition string) {
		p.write("base/Dockerfile", "FROM busybox:1.35\nCOPY "+edition+" /app/\n")
		p.write("base/"+edition, "")
		p.shell(p.dir, "docker build -q -t "+base+" base")
	}
	buildBase("old")
	defer p.shell(p.dir, "docker rmi "+base)
	p.write("app/Dockerfile", strings.Replace(syncedDockerfile, "busybox:1.35", base, 1))
	l := p.dev()
	l.verdict("1 passed", "one writable cache old serve.sh word.txt")
	buildBase("new")
	p.write("app/src/word.txt", "two")
	l.verdict(wasRebuilt, "two writable cache new serve.sh word.txt")
	l.says("its base image has changed")
}

func TestASyncUndoesTheOldProcessesChown(t *testing.T) {
	p := syncedProject(t)
	const tellsOwners = "mkdir -p /tmp/www; stat -c %u . word.txt | xargs >/tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www"
	p.write("app/src/serve.sh", "chown -R 7 .; "+tellsOwners)
	l := p.dev()
	l.verdict("1 passed", "7 7")
	p.write("app/src/serve.sh", tellsOwners)
	l.verdict(wasSynced, "0 0")
}

func TestAStartThatOutlastsItsProbeIsRebuilt(t *testing.T) {
	p := syncedProject(t)
	// The kubelet could give up after 3 s. Only a synced process is slower than that, since it finds what the first has left.
	const probe = "startupProbe: {exec: {command: [test, -e, /tmp/left]}, periodSeconds: 1, failureThreshold: 4},"
	p.write("app.yaml", syncedWorkload("Deployment", "", "", probe))
	p.write("app/src/serve.sh", "[ ! -e /been-here ] || sleep 600; touch /been-here\n"+p.text(syncedServer))
	l := p.dev()
	l.verdict("1 passed", firstAnswer)
	p.write("app/src/word.txt", "two")
	l.verdict(wasRebuilt, "two writable cache serve.sh word.txt")
	l.says("takes longer to start than its startupProbe")
}

func TestAServiceOfATestStartsAfterTheSync(t *testing.T) {
	p := syncedProject(t)
	p.write("verify.yaml", syncedBuild+plainManifests+`
verify:
  - name: asks
    in: cluster
    services:
      copy:
        image: "busybox:1.35"
        command: [sh, -c, 'until wget -qO /tmp/index.html web; do sleep 0.1; done; exec httpd -f -p 81 -h /tmp']
        readinessProbe: {tcpSocket: {port: 81}, periodSeconds: 1}
    container: {image: "busybox:1.35", command: [sh, -c, 'echo got $(wget -qO- localhost:81)']}
`)
	l := p.dev()
	l.verdict("1 passed", firstAnswer)
	p.awaitHeldPod()
	p.write("app/src/word.txt", "two")
	l.verdict(wasSynced, "two writable cache serve.sh word.txt")
}

func TestAnApplicationThatRenamesASyncedFileRunsWithoutTheHelper(t *testing.T) {
	p := syncedProject(t)
	p.write("app/Dockerfile", `
		FROM busybox:1.35
		RUN mkdir /www && chown 1000 /www
		COPY --chown=1000 src/word.txt /www/index.html
		USER 1000
		CMD ["sh", "-ec", "sed -i s/one/edited/ /www/index.html; exec httpd -f -p 8080 -h /www"]
	`)
	l := p.dev()
	l.verdict("1 passed", "edited")
	l.says("the helper cannot be used here")
}

func TestASyncDoesNotHideAProbeThatFails(t *testing.T) {
	t.Parallel()
	// busybox answers /ready with a redirect to /ready/, which is a 404 once the folder has no index.
	const serves = "mkdir -p /tmp/www/ready; cp word.txt /tmp/www/index.html; %s exec httpd -f -p 8080 -h /tmp/www"
	const sidecar = `{name: side, image: "busybox:1.35", command: [sleep, "600"], ` +
		`readinessProbe: {httpGet: {port: 8080, path: /ready/}, periodSeconds: 1}}, {name: web,`
	plain := syncedWorkload("Deployment", "", "", "")
	for name, workload := range map[string]string{
		"behind a redirect": strings.Replace(plain, "port: 8080}", "port: 8080, path: /ready}", 1),
		"of a sidecar":      strings.Replace(plain, "{ name: web,", sidecar, 1),
	} {
		t.Run(name, func(t *testing.T) {
			p := syncedProject(t)
			p.write("app.yaml", workload)
			p.write("app/src/serve.sh", fmt.Sprintf(serves, "touch /tmp/www/ready/index.html;"))
			l := p.dev()
			l.verdict("1 passed", "one")
			p.write("app/src/serve.sh", fmt.Sprintf(serves, ""))
			if text := l.until(`does not pass its probe with the new files: .*404`); strings.Contains(text, "[asks]") {
				t.Errorf("the test has run:\n%s", text)
			}
		})
	}
}

func TestAFileThatALaterCopyReplacesIsNotSynced(t *testing.T) {
	p := syncedProject(t)
	const earlierStage = "FROM busybox:1.35 AS made\nRUN echo made >/word.txt\n"
	p.write("app/Dockerfile", earlierStage+p.text(syncedDockerfile)+"\nCOPY --from=made /word.txt /app/\n")
	l := p.dev()
	l.verdict("1 passed", "made writable cache serve.sh word.txt")
	p.write("app/src/word.txt", "two")
	l.verdict("1 passed", "made writable cache serve.sh word.txt")
}

// The port that opens late stands in for the route of a busy node.
func TestAWarmTestWaitsForALateRoute(t *testing.T) {
	p := syncedProject(t)
	const services = `targetPort: 8081}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: closed}, spec: {selector: {app: web}, ports: [{port: 9}]}}`
	p.write("app.yaml", strings.Replace(syncedWorkload("Deployment", "", "", ""), "targetPort: 8080}]}}", services, 1))
	const opensLate = "(until netstat -tn | grep -q :8080; do sleep 0.1; done; sleep 3; httpd -p 8081 -h /tmp/www) &\n"
	p.write("app/src/serve.sh", opensLate+p.text(syncedServer))
	l := p.dev()
	l.until(endOfRound)
	for _, needs := range []string{"second", "third"} {
		p.awaitHeldPod()
		p.write("app/needs.txt", needs)
		l.verdict(wasRebuilt, firstAnswer)
	}
	if count := strings.Count(l.all(), ":9\n"); count != 1 {
		t.Errorf("the closed port was waited for %d times:\n%s", count, l.all())
	}
}

func TestASyncDoesNotHideANewBaseImageOfKo(t *testing.T) {
	p := syncedProject(t)
	base := "localhost:5000/" + p.namespace + "/base"
	pushBase := func(edition string) {
		p.write("base/Dockerfile", "FROM busybox:1.35\nENV EDITION="+edition)
		p.shell(p.dir, fmt.Sprintf("docker build -q -t %[1]s base && docker push -q %[1]s && docker rmi %[1]s", base))
	}
	serve := func(word string) {
		program := strings.NewReplacer(`"WORD"`, `"`+word+` "+os.Getenv("EDITION")`, `"fmt";`, `"fmt"; "os";`)
		p.write("app/main.go", program.Replace(devService))
	}
	pushBase("old")
	serve("one")
	p.write("app/go.mod", "module app\ngo 1.21")
	build := strings.Replace(syncedBuild, "context: app", "context: app, ko: {fromImage: '"+base+"'}", 1)
	p.write("verify.yaml", build+plainManifests+asksEveryReplica)
	l := p.dev()
	l.verdict("1 passed", "one old")
	pushBase("new")
	serve("two")
	l.verdict(wasRebuilt, "two new")
}
