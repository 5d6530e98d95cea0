//go:build integration

package integration

import (
	"strings"
	"syscall"
	"testing"
)

// eachPlace runs a test in the cluster and in Docker, which have to behave alike.
func eachPlace(t *testing.T, test func(p *project, defaults string)) {
	t.Parallel()
	for _, place := range []string{"cluster", "docker"} {
		t.Run(place, func(t *testing.T) {
			p := newProject(t).withBuildTools()
			if place == "docker" {
				p.kubeconfig = "/nonexistent"
			}
			test(p, "defaults: {in: "+place+", container: {image: 'busybox:1.35'}}\n")
		})
	}
}

func TestServicesAreReadyFirstAndTheirTestsOwn(t *testing.T) {
	eachPlace(t, func(p *project, defaults string) {
		p.config(defaults + p.text(`
			verify:
			  - name: api
			    matrix: {WORD: [a, "1.10"], TAG: ["1.35"]}
			    services:
			      db:
			        image: "busybox:{{.TAG}}"
			        port: 8080
			        env: [{name: SAYS, value: "{{.WORD}}"}]
			        command: [sh, -c, 'sleep 2; echo $SAYS >/tmp/index.html; exec httpd -f -p 8080 -h /tmp']
			      cache:
			        image: busybox:1.35
			        readinessProbe: {exec: {command: [test, -e, /tmp/index.html]}}
			        command: [sh, -c, 'httpd -p 9090 -h /tmp; wget -qO /tmp/got http://db:8080 && mv /tmp/got /tmp/index.html; sleep 600']
			    container: {command: [sh, -c, 'echo "$WORD $(wget -qO- http://db:8080) $(wget -qO- http://cache:9090)"']}
			  - name: probed
			    services:
			      slow:
			        image: busybox:1.35
			        readinessProbe: {httpGet: {path: /ready, port: 80}}
			        command: [sh, -c, 'httpd -h /tmp; sleep 2; echo ready >/tmp/ready; sleep 600']
			    container: {command: [wget, -qO-, "http://slow/ready"]}
			  - {name: after, needs: [api], container: {command: [echo, last]}}`))
		p.run(0, "--env", "WORD=overridden").says(`\] a a a\n`, `\] 1.10 1.10 1.10\n`, `\] ready\n`, "4 passed").
			outcomes(map[string]string{"api@a+1.35": "passed", "api@1.10+1.35": "passed"}).never("warning")
		p.run(0, "list").says(`api@a\+1.35 +test`, `after .* api@a\+1.35, api@1.10\+1.35`)
	})
}

func TestAServiceThatDoesNotStartIsAnErrorWithItsOutput(t *testing.T) {
	eachPlace(t, func(p *project, defaults string) {
		p.config(defaults + p.text(`
			verify:
			  - name: exits
			    services: {db: {image: "busybox:1.35", port: 5432, command: [sh, -c, 'echo no password is set; exit 4']}}
			    container: {command: [echo, ran]}
			  - name: deaf
			    services: {db: {image: "busybox:1.35", port: 5432, command: [sh, -c, 'echo on loopback; exec httpd -f -p 127.0.0.1:5432']}}
			    container: {command: [echo, ran]}
			  - name: absent
			    services: {db: {image: "localhost:5000/library/busybox:nope", port: 5432}}
			    container: {command: [echo, ran]}`))
		p.run(3, "--patience=15s").outcomes(map[string]string{
			"exits": "error service-not-ready", "deaf": "error service-not-ready", "absent": "error image-not-found",
		}).says("service db did not become ready: it exited with code 4", `last lines: \| no password is set`, `last lines: \| on loopback`).
			never(`\] ran`)

		p.start("deaf").awaits("on loopback").signal(syscall.SIGTERM).finishes(143)
	})
}

func TestArgsGoToTheTestsThatWereAskedFor(t *testing.T) {
	eachPlace(t, func(p *project, defaults string) {
		p.config(defaults + p.text(`
			verify:
			  - {name: first, container: {command: [echo, first]}}
			  - {name: program, needs: [first], container: {command: [echo], args: [got]}}
			  - {name: script, container: {command: [sh, -c, 'echo "$#" "$@"']}}
			  - {name: host, host: {command: [echo, got]}}
			  - {name: deaf, host: {command: [sh, -c, "true"]}}
			  - {name: request, http: {url: "http://localhost"}}`))
		p.run(0, "program", "script", "host", "deaf", "--args", "-k", "a b", "$(HOME)$$", "--help").
			prints("first", "first").prints("program", "got -k a b $(HOME)$$ --help").prints("host", "got -k a b $(HOME)$$ --help").
			prints("script", "4 -k a b $(HOME)$$ --help").says(`deaf: its script does not use "\$@"`)
		p.run(2, "request", "--args", "-k").says("none of the selected tests has a command")
		p.run(2, "lint", "--args", "-k").says("--args")
	})
}

func TestAJobFromACronJob(t *testing.T) {
	p := newProject(t)
	p.apply(`{apiVersion: batch/v1, kind: CronJob, metadata: {name: report}, spec: {schedule: "0 0 1 1 *", suspend: true, jobTemplate:
  {spec: {template: {spec: {restartPolicy: Never,
    containers: [{name: c, image: "busybox:1.35", command: [sh, -c, "echo reported; exit $CODE"]}]}}}}}}`)
	p.run(0, "job", "--from", "cronjob/report", "--env", "CODE=0").prints("c", "reported")
	p.run(1, "job", "--from", "cj/report", "--env", "CODE=5").says("exit code: +5")
	p.run(2, "job", "--from", "cronjob/absent").says("there is no cronjob/absent")
	p.run(2, "job", "--from", "deployment/report").says("cronjob/NAME")
	p.wantApplication("cronjob.batch/report")
}

func TestAnEphemeralNamespaceTakesAPrefixAndLabels(t *testing.T) {
	p := newProject(t)
	p.config(p.text(`
		verify:
		  - name: check
		    assert:
		      - resource: namespace/{{.VERIFY_NAMESPACE}}
		        match: {metadata: {labels: {team: shop}}}
		        cel: object.metadata.name.startsWith('pr-7-')`))
	ephemeral := []string{"-n", "", "--ephemeral-namespace", "--ephemeral-labels", "team=shop"}
	p.run(0, append(ephemeral, "--ephemeral-prefix", "pr-7")...)
	p.run(2, append(ephemeral, "--ephemeral-prefix", "feature/x")...).says("cannot begin a namespace's name")
	if left := p.kubectl("get", "namespaces", "-l", "team=shop", "-o", "jsonpath={.items[*].status.phase}"); strings.Contains(left, "Active") {
		t.Error("the namespace is left")
	}
}
