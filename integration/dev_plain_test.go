//go:build integration

package integration

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// servingScript runs a server as PID 1 with no handler for SIGTERM.
func servingScript(word string) string {
	return "echo " + word + " >/tmp/index.html; exec httpd -f -p 8080 -h /tmp"
}

// crashingScript prints a line that no command holds, so that each time it is shown can be counted.
const crashingScript = "echo Syntax$((1+1))Error; exit 1"

// stubborn is a workload with its Service. Its grace period is longer than any test waits, so a wait for it fails the test.
func stubborn(name, kind, fields, script string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: %[2]s
metadata: {name: %[1]s}
spec:
  %[3]s
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      terminationGracePeriodSeconds: 200
      containers:
        - {name: main, image: "busybox:1.35", command: [sh, -c, %[4]q], readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}}
---
{apiVersion: v1, kind: Service, metadata: {name: %[1]s}, spec: {selector: {app: %[1]s}, ports: [{port: 80, targetPort: 8080}]}}
`, name, kind, fields, script)
}

const (
	plainManifests = "manifests: {rawYaml: [app.yaml]}"
	asksOnce       = `
verify:
  - name: asks
    container: {image: "busybox:1.35", command: [sh, -c, 'echo got $(wget -qO- web)']}
    executionMode: {kubernetesCluster: {}}
`
	endOfRound = `(?m)^round \d+: .*\n`
)

func TestTheDevLoopEndsItsOldPodsAndRecoversFromACrash(t *testing.T) {
	t.Parallel()
	const chart = "deploy: {helm: {releases: [{name: web, chartPath: chart, wait: %v}]}}"
	const recreate = "strategy: {type: Recreate}"
	for name, c := range map[string]struct {
		kind, fields, deploy string
		helm                 string
		existsBefore         bool
	}{
		"Deployment":             {kind: "Deployment", deploy: plainManifests},
		"Recreate":               {kind: "Deployment", fields: recreate, deploy: plainManifests},
		"StatefulSet":            {kind: "StatefulSet", fields: "serviceName: web", deploy: plainManifests},
		"DaemonSet":              {kind: "DaemonSet", deploy: plainManifests},
		"an earlier Deployment":  {kind: "Deployment", deploy: plainManifests, existsBefore: true},
		"Helm that waits":        {kind: "Deployment", deploy: fmt.Sprintf(chart, true), helm: "helm3"},
		"a StatefulSet of Helm":  {kind: "StatefulSet", fields: "serviceName: web", deploy: fmt.Sprintf(chart, false), helm: "helm3"},
		"Recreate with Helm":     {kind: "Deployment", fields: recreate, deploy: fmt.Sprintf(chart, true), helm: "helm4"},
		"an earlier StatefulSet": {kind: "StatefulSet", fields: "serviceName: web", deploy: plainManifests, existsBefore: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			file := "app.yaml"
			if c.helm != "" {
				p.env = append(p.env, helmOnPath(c.helm))
				file = "chart/templates/web.yaml"
				p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
			}
			if c.existsBefore {
				p.apply(stubborn("web", c.kind, c.fields, servingScript("zero")))
				p.kubectl("rollout", "status", c.kind+"/web")
			}
			save := func(script string) { p.write(file, stubborn("web", c.kind, c.fields, script)) }
			save(servingScript("one"))
			p.write("verify.yaml", "apiVersion: verify/v1\n"+c.deploy+asksOnce)
			l := p.dev()
			p.wantMatches(l.until(endOfRound), `(?s)got one\n.*round 1: 1 passed`)

			old := strings.TrimSpace(p.kubectl("get", "pods", "-l", "app=web", "-o", "jsonpath={.items[0].status.podIP}"))
			p.write("verify.yaml", "apiVersion: verify/v1\n"+c.deploy+
				strings.Replace(asksOnce, "'echo got", "'timeout 1 wget -qO- "+old+":8080; echo got", 1))
			p.wantMatches(l.until(endOfRound), `\[asks\] one\n`)
			save(servingScript("two"))
			text := l.until(endOfRound)
			p.wantMatches(text, `(?s)got two\n.*round 3: 1 passed`)
			if strings.Contains(text, "[asks] one") {
				t.Errorf("the old process has answered:\n%s", text)
			}

			save(crashingScript)
			text = l.until(endOfRound)
			p.wantMatches(text, `(?s)container "main" exited with code 1.*round 4: deploy failed; 1 test not run`)
			// A busy node may report the crash only with the restart. It is then printed, and the next one ends the round.
			printed, inVerdict := strings.Count(text, "] Syntax2Error"), strings.Count(text, "| Syntax2Error")
			if printed > 1 || inVerdict != 1 {
				t.Errorf("the crash is printed %d times, and is in %d verdicts:\n%s", printed, inVerdict, text)
			}
			save(servingScript("three"))
			p.wantMatches(l.until(endOfRound), `(?s)got three\n.*round 5: 1 passed`)

			graces := p.kubectl("get", c.kind+",replicasets", "-o", "jsonpath={.items[*].spec.template.spec.terminationGracePeriodSeconds}")
			p.wantMatches(graces, `^200( 200)*$`)
			l.press("q")
			l.finishes(0)
			l.never("SIGTERM|probe|grace period")
		})
	}
}

func TestTheDevLoopLeavesOtherPodsAlone(t *testing.T) {
	p := newProject(t)
	// Theirs has the labels of ours and one more, and is in the middle of a rollout.
	theirs := func(script string) string {
		workload, _, _ := strings.Cut(stubborn("theirs", "Deployment", "", script), "---")
		return strings.ReplaceAll(workload, "{app: theirs}", "{app: db, team: theirs}")
	}
	p.apply(theirs(servingScript("theirs")))
	p.kubectl("rollout", "status", "deployment/theirs")
	p.apply(theirs("exec sleep 200"))
	db, _, _ := strings.Cut(stubborn("db", "StatefulSet", "", servingScript("db")), "---")
	save := func(word string) {
		p.write("app.yaml", db+"---"+stubborn("web", "Deployment", "", servingScript(word)))
	}
	save("one")
	p.write("verify.yaml", "apiVersion: verify/v1\n"+plainManifests+asksOnce)
	l := p.dev()
	p.wantMatches(l.until(endOfRound), "round 1: 1 passed")
	pods := func(selector string) string {
		const states = "jsonpath={range .items[*]}{.metadata.uid} {.metadata.deletionTimestamp};{end}"
		return p.kubectl("get", "pods", "-l", selector, "-o", states)
	}
	ofBoth, ofTheirs := pods("app=db"), pods("team=theirs")

	save("two")
	p.wantMatches(l.until(endOfRound), `(?s)got two\n.*round 2: 1 passed`)
	if now := pods("app=db"); now != ofBoth {
		t.Errorf("the pods of unchanged workloads were %s, and are %s", ofBoth, now)
	}
	db = strings.Replace(db, "echo db", "echo newer", 1)
	save("two")
	p.wantMatches(l.until(endOfRound), "round 3: 1 passed")
	if now := pods("team=theirs"); now != ofTheirs {
		t.Errorf("someone else's pods were %s, and are %s", ofTheirs, now)
	}
	l.press("q")
	l.finishes(0)
}

// heldBack holds a script back until the test lets it go on.
const heldBack = "until [ -e /tmp/go ]; do sleep 0.1; done; "

func TestTheDevLoopWaitsForAnApplicationWhoseDatabaseIsNotUp(t *testing.T) {
	p := newProject(t)
	needsDB := "timeout 1 wget -qO- db || { echo no data$((1+1))base; exit 1; }; " + servingScript("one")
	p.write("app.yaml", stubborn("db", "Deployment", "", heldBack+servingScript("db"))+"---"+stubborn("web", "Deployment", "", needsDB))
	p.write("verify.yaml", "apiVersion: verify/v1\n"+plainManifests+asksOnce)
	l := p.dev("--patience=3m")
	l.until("no data2base")
	p.await("more crashes than the first round forgives in any case", func() bool {
		restarts := p.kubectl("get", "pods", "-l", "app=web", "-o", "jsonpath={.items[*].status.containerStatuses[0].restartCount}")
		return restarts != "0" && restarts != "1"
	})
	p.kubectl("exec", "deployment/db", "--", "touch", "/tmp/go")
	p.wantMatches(l.until(endOfRound), `(?s)got one\n.*round 1: 1 passed`)
	if count := strings.Count(l.all(), "no data2base"); count != 1 {
		t.Errorf("the crash is shown %d times", count)
	}
	l.press("q")
	l.finishes(0)
}

func TestTheDevLoopFindsTheCrashOfAPodWithNoProbe(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", regexp.MustCompile(`, readinessProbe: .*1}`).ReplaceAllString(stubborn("web", "Deployment", "", crashingScript), ""))
	p.write("verify.yaml", "apiVersion: verify/v1\n"+plainManifests+asksOnce)
	l := p.dev()
	// Kubernetes calls such a pod ready for the moment that it runs. If the deploy sees that moment, a later stage finds the crash.
	p.wantMatches(l.until(endOfRound),
		`(?s)Syntax2Error.*container "main" exited with code 1.*round 1: (deploy|wait|application check) failed; 1 test not run`)
	l.press("q")
	l.finishes(3)
}

func TestARunShowsTheFirstCrashOnce(t *testing.T) {
	p := newProject(t)
	const crashesOnce = "[ -e /data/tried ] || { touch /data/tried; " + crashingScript + "; }; echo serving; exec httpd -f -p 8080"
	p.write("app.yaml", web("x", "command: [sh, -c, '"+crashesOnce+"']"))
	p.deploys(rawApp, "false")
	run := p.run(1, "run").says(`container "web" of pod \S+ exited with code 1; this is its output`, "recent output")
	if count := strings.Count(run.all(), "Syntax2Error"); count != 1 {
		t.Errorf("the crash is shown %d times", count)
	}
}

func TestARunSaysWhyItWaitsForAnOldPod(t *testing.T) {
	p := newProject(t)
	p.apply(stubborn("web", "Deployment", "", "httpd -p 8080; "+heldBack+"sleep 1"))
	p.kubectl("rollout", "status", "deployment/web")
	old := strings.TrimSpace(p.kubectl("get", "pods", "-o", "name"))
	p.write("app.yaml", stubborn("web", "Deployment", "", servingScript("new")))
	p.write("verify.yaml", "apiVersion: verify/v1\n"+plainManifests+asksOnce)
	run := p.start("run").awaits(`deployment/web: waiting up to 3m20s for the old pod .* ignores SIGTERM.* terminationGracePeriodSeconds`)
	p.kubectl("exec", old, "--", "touch", "/tmp/go")
	run.finishes(0)
	run.says("got new")
}

func TestAProbeThatFailsDuringTheStartIsNotMentioned(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", stubborn("web", "Deployment", "", "echo starting; "+heldBack+servingScript("one")))
	p.deploys(rawApp, "false")
	run := p.start("run")
	p.await("the probe to fail", func() bool { return len(p.events("Unhealthy")) > 0 })
	p.kubectl("exec", "deployment/web", "--", "touch", "/tmp/go")
	run.finishes(1)
	run.says("recent output").never("probe")
}
