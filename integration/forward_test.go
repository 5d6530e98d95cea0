//go:build integration

package integration

import (
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// addressOf is where the run has said that it forwards to a target.
func (r *process) addressOf(target string) string {
	r.Helper()
	pattern := `forwarding (\S+) to ` + target
	return regexp.MustCompile(pattern).FindStringSubmatch(r.awaits(pattern).all())[1]
}

// fetch makes one request on a connection of its own, and gives the body or the error.
func fetch(url string) string {
	client := http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + url)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	return strings.TrimSpace(string(must(io.ReadAll(response.Body))))
}

func TestAPausedReaderStallsNoOtherConnection(t *testing.T) {
	p := newProject(t)
	p.apply(strings.Replace(web("one", ""), "echo serving", "truncate -s 500M /data/big", 1))
	r, _ := p.forwarded("setup: [{forward: {resource: service/web, port: 80}}]")
	address := r.addressOf("service/web")
	paused := must(new(net.Dialer).DialContext(t.Context(), "tcp", address))
	defer func() { _ = paused.Close() }()
	must(io.WriteString(paused, "GET /big HTTP/1.0\r\n\r\n"))
	must(io.CopyN(io.Discard, paused, 1<<20))
	// The download fills its buffers long before these are through.
	for range 40 {
		if got := fetch(address); got != "one" {
			t.Fatalf("got %q", got)
		}
	}
	r.signal(interrupt).exits(130).never("warning")
}

func TestTheModesOfPortForwardFollowTheApplication(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("one", ""))
	p.config(rawApp)
	l := p.dev("--port-forward=services,pods")
	l.until(`round 1: ready`)
	service, pod := l.addressOf("service/web, port 80"), l.addressOf("deployment/web, port 8080")
	p.wantMatches(fetch(service)+" "+fetch(pod), "^one one$")

	p.write("app.yaml", web("two", ""))
	l.until(`round 2: ready`)
	p.wantMatches(fetch(service)+" "+fetch(pod), "^two two$")

	deployment, _, _ := strings.Cut(web("two", ""), "---")
	p.write("app.yaml", deployment)
	p.wantMatches(l.until(`round 3: ready`), "no longer forwarding "+service)
	p.wantMatches(fetch(pod), "^two$")
	l.press("q")
	l.exits(0)
}

func TestAForwardMovesFromATakenPortUnlessATestNeedsIt(t *testing.T) {
	p := newProject(t)
	taken := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer func() { _ = taken.Close() }()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	p.apply(web("one", ""))
	entry := "portForward: [{resourceType: service, resourceName: web, port: 80, localPort: " + port + "}]\n"

	p.config(entry)
	l := p.dev("--port-forward")
	p.wantMatches(l.until(`round 1: ready`), "takes the place of port "+port)
	p.wantMatches(fetch(l.addressOf("service/web")), "^one$")
	l.press("q")
	l.exits(0).never("service/web, port 80")

	p.config(entry + "verify: [{name: check, host: {command: [/bin/true]}}]")
	p.run(3).says("address already in use")
}

func TestDeployStaysAttachedOnlyWhenAsked(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("one", ""))
	p.config(rawApp)
	r := p.start("deploy", "--tail", "--port-forward=services", "--report-dir=out").awaits("Ctrl-C ends").awaits(`\[pod/web-\S+\] serving`)
	p.wantMatches(fetch(r.addressOf("service/web")), "^one$")
	r.signal(interrupt).exits(0)
	p.wantMatches(p.report().Outcome+" "+strings.Join(p.application(), " "), "^passed deployment.apps/web .*service/web")

	p.start("deploy", "--port-forward").exits(0).says("the forwards end with this command")
	p.env = []string{"SKAFFOLD_TAIL=true", "SKAFFOLD_PORT_FORWARD=services"}
	p.start("deploy").exits(0).never("Ctrl-C|forwarding")
}

func TestTailFollowsACronJob(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", `
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "0 0 1 1 *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: "busybox:1.35", command: [echo, reported]}]
`)
	p.config(rawApp)
	r := p.start("deploy", "--tail").awaits("Ctrl-C ends")

	// The Job gets the kind of name that the controller gives, which spares the wait for a full minute.
	p.kubectl("create", "job", "report-29975040", "--from=cronjob/report")
	r.awaits(`\[pod/report-29975040-\S+\] reported`)
	r.signal(interrupt).exits(0)
	p.kubectl("delete", "job", "report-29975040", "--cascade=foreground")
}
