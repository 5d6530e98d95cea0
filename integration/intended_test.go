//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIntendedStatesDoNotBlock(t *testing.T) {
	p := newProject(t)
	with := func(name, field string) string {
		app := strings.Replace(web("hello", ""), "spec:\n", "spec:\n  "+field+"\n", 1)
		return "---" + strings.ReplaceAll(app, "web", name)
	}
	suspended := strings.Replace(jobThatRuns("later", "", "image: 'busybox:1.35'"), "backoffLimit", "suspend: true, backoffLimit", 1)
	p.write("app.yaml", with("none", "replicas: 0")+with("paused", "paused: true")+suspended)
	p.hosts(rawApp)
	p.run(0, "run").says("service/none has no endpoints, as deployment/none is scaled to zero", "as deployment/paused is paused")
	p.hosts("setup: [{apply: app.yaml}]")
	p.run(0)

	// A wait that the user asks for wants more.
	for resource, cause := range map[string]string{"service/none": "has no ready endpoints", "job/later": "it has not completed"} {
		p.hosts("setup: [{apply: app.yaml}, {wait: {resource: " + resource + "}, timeout: 1s}]")
		p.run(3).says(cause)
	}
}

func TestAPausedDeploymentsOlderPodAnswersNoTest(t *testing.T) {
	p := newProject(t)
	p.hosts(rawApp)
	paused := func(word string) string {
		return strings.Replace(web(word, ""), "spec:\n", "spec:\n  paused: true\n", 1)
	}
	p.write("app.yaml", web("old", ""))
	p.run(0, "deploy")
	p.write("app.yaml", paused("old"))
	p.run(0, "run")
	p.write("app.yaml", paused("new"))
	p.run(0, "deploy").says("warning: .* is of an older revision, and the rollout is paused")
	p.run(3, "run", "--patience=1s").diagnoses("error", "stale-pod").says("rollout resume deployment/web")
}

func expiring(script string) string {
	job := jobThatRuns("migrate", "", "image: 'busybox:1.35', command: [sh, -c, '"+script+"']")
	return strings.Replace(job, "backoffLimit", "ttlSecondsAfterFinished: 0, backoffLimit", 1)
}

func (p *project) awaitNoJob() {
	p.await("the Job to be removed", func() bool { return p.kubectl("get", "jobs", "-o", "name") == "" })
}

// wantJudgedByItsEnd has a hook hold the deployment until the Job is gone, so that no look can find it.
func (p *project) wantJudgedByItsEnd(file, stanza string) {
	p.configures(strings.Replace(stanza, "HOOKS",
		"hooks: {after: [{host: {command: [/bin/sh, -c, 'touch applied; until [ -e gate ]; do /bin/sleep 0.1; done; rm gate applied']}}]}", 1) +
		"\nsetup: [{wait: {resource: job/migrate}}]")
	runs := func(script string) *process {
		p.write(file, expiring(script))
		run := p.start("run")
		p.await("the Job to be applied", func() bool { return run.hasEnded() || p.has("applied") })
		return run
	}
	ends := func(run *process, code int) *process {
		p.awaitNoJob()
		p.openGate()
		return run.finishes(code)
	}
	ends(runs("true"), 0)
	ends(runs("echo no column $((6*7)); exit 7"), 3).diagnoses("error", "object-failed").says("job/migrate has failed", "no column 42")
	unfinished := runs("sleep 600")
	p.kubectl("delete", "job/migrate", "--wait=false")
	ends(unfinished, 3).says("removed before it was seen to reach the awaited state")
}

func (p *project) has(file string) bool {
	_, err := os.Stat(filepath.Join(p.dir, file))
	return err == nil
}

func TestAJobThatItsTTLRemovesIsJudgedByItsEnd(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=/usr/bin:/bin"}
	p.wantJudgedByItsEnd("app.yaml", "manifests: {rawYaml: [app.yaml]}\ndeploy: {kubectl: {HOOKS}}")
}

func TestAChartsJobThatItsTTLRemovesIsJudgedByItsEnd(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		p.wantJudgedByItsEnd("chart/templates/all.yaml", "deploy: {helm: {releases: [{name: r, chartPath: chart}], HOOKS}}")
	})
}

func TestAnotherControllersFinalizerIsAWarning(t *testing.T) {
	p := newProject(t)
	held := func(name string) {
		p.write("app.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: "+name+", finalizers: [example.com/cloud]}}")
	}
	defer p.kubectl("patch", "configmap/of-run", "configmap/deployed", "--type=merge", "-p", `{"metadata": {"finalizers": null}}`)
	p.hosts(rawApp)
	held("of-run")
	p.run(0, "run", "--patience=1s").says(`warning: configmap/of-run \(held by finalizer example.com/cloud\) is deleted, but has not gone`)
	held("deployed")
	p.run(0, "deploy")
	p.run(0, "delete", "--patience=1s").says(`warning: configmap/deployed \(held by finalizer`)
}

// No such controller runs here, so the test writes the status that one would.
func TestGitOpsObjectsAreJudgedByTheirStatus(t *testing.T) {
	t.Parallel()
	const fluxCondition = `{"conditions": [{"type": "Ready", "observedGeneration": 1, "reason": "Installing", "status": `
	for kind, c := range map[string]struct{ group, unready, cause, ready string }{
		"Rollout": {
			"argoproj.io", `{"observedGeneration": "1", "phase": "Progressing"}`, "it is Progressing", `{"phase": "Healthy"}`,
		},
		"Application": {
			"argoproj.io", `{"health": {"status": "Degraded"}, "sync": {"status": "Synced"}}`, "its health is Degraded",
			`{"health": {"status": "Healthy"}}`,
		},
		"HelmRelease": {"helm.toolkit.fluxcd.io", fluxCondition + `"False"}]}`, "Installing", fluxCondition + `"True"}]}`},
	} {
		t.Run(kind, func(t *testing.T) {
			p := newProject(t)
			p.defineGitOpsKinds()
			report := func(status string) { p.setStatus(kind+"/shop", status) }
			p.write("app.yaml", "{apiVersion: "+c.group+"/v1, kind: "+kind+", metadata: {name: shop}}")
			p.hosts(rawApp)
			run := p.start("run").awaits("waiting: .*its controller has not seen it yet")
			report(c.unready)
			run.awaits("waiting: .*" + c.cause)
			report(c.ready)
			run.finishes(0)
		})
	}
}
