//go:build integration

package integration

import (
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
