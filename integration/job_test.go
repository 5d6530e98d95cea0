//go:build integration

package integration

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

func TestAJobFromAnImage(t *testing.T) {
	p := newProject(t)
	p.write("verify.yaml", "not a config, and not read")
	p.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: tester}}")
	const image = "--image=busybox:1.35"
	p.run(0, "job", image, "--env=A=b", "--overrides={spec: {template: {spec: {hostname: patched}}}}", "--", "sh", "-c", `echo $A $(hostname) '$$'`).
		prints("busybox", "b patched $$")
	p.run(1, "job", image, "--name=Named", "--service-account=tester", "--report-dir=out", "--", "false")
	p.wantMatches(p.read("out/tests/named/pods.yaml"), "serviceAccountName: tester")
	p.run(1, "job", image, "--timeout=10s", "--", "sleep", "600").diagnoses("failed", "run-timeout")
	p.run(3, "job", "--image=busybox:nope").diagnoses("error", "image-not-found")
}

func TestJobsFromAManifest(t *testing.T) {
	p := newProject(t)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: older}}")
	p.write("jobs.yaml", `
		apiVersion: batch/v1
		kind: Job
		metadata: {generateName: migrate-}
		spec: {template: {spec: {containers: [{name: one, image: "busybox:1.35", command: [sh, -c, echo $WORD], envFrom: [{configMapRef: {name: words}}]}]}}}
		---
		{apiVersion: v1, kind: Pod, metadata: {name: probe}, spec: {containers: [{name: two, image: "busybox:1.35", command: [sh, -c, exit $CODE]}]}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: words}, data: {WORD: hello}}
		---
		{apiVersion: v1, kind: ConfigMap, metadata: {name: older}}
		---
		{apiVersion: v1, kind: Service, metadata: {name: idle}, spec: {selector: {no: pod}, ports: [{port: 80}]}}`)
	p.run(0, "job", "jobs.yaml", "--env=CODE=0").prints("one", "hello").says("passed +migrate ", "passed +probe ", "older, which existed before")
	p.wantApplication("configmap/older")
	run := p.command("job", "-", "--env=CODE=3")
	run.cmd.Stdin = bytes.NewBufferString(p.read("jobs.yaml"))
	run.launch().finishes(1).says("1 passed, 1 failed")
	p.wantApplication("configmap/older")
}

func TestACompanionIsNeitherOverwrittenNorShared(t *testing.T) {
	p := newProject(t)
	p.write("job.yaml", `
		{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {a: test}}
		---
		{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: "busybox:1.35", command: [sleep, "600"]}]}}`)
	first := p.start("job", "job.yaml").awaits("created Job")
	p.start("job", "job.yaml").exits(3).says("configmap/script is in use by run")
	p.write("verify.yaml", "{apiVersion: verify/v1, manifests: {rawYaml: [job.yaml]}}")
	p.start("deploy").exits(3).says("configmap/script is in use by run")
	first.signal(os.Interrupt).finishes(130)
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: script}, data: {a: prod}}")
	p.run(3, "job", "job.yaml").says("exists with other content")
	p.wantMatches(p.kubectl("get", "configmap/script", "-o", "yaml"), "a: prod")
}

func TestHelmTests(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	hook := func(name, annotations, script string) string {
		return "---\n{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", annotations: {" + annotations + "}}, spec: {restartPolicy: Never, " +
			"containers: [{name: " + name + ", image: 'busybox:1.35', command: [sh, -c, '" + script + "'], envFrom: [{configMapRef: {name: fixture}}]}]}}\n"
	}
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
	p.write("chart/templates/hooks.yaml", hook("late", `helm.sh/hook: test, helm.sh/hook-weight: "10"`, "echo $WORD")+
		hook("early", `helm.sh/hook: "post-rollback,test", helm.sh/hook-weight: "-5"`, `test -z "$BREAK"`)+hook("other", "helm.sh/hook: pre-delete", "false")+
		"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: fixture, annotations: {helm.sh/hook: test}}, data: {WORD: '{{.Release.Name}}'}}")
	helm := os.Getenv("VERIFY_TEST_TOOLS") + "/helm3/bin/helm"
	p.check(exec.Command(helm, "install", "-n", p.namespace, "shop", p.dir+"/chart").Run())
	p.write("hooks.yaml", string(must(exec.Command(helm, "get", "hooks", "-n", p.namespace, "shop").Output())))
	p.run(0, "job", "hooks.yaml", "--helm-tests").prints("late", "shop").says(`(?s)early: passed.*late: created`, "2 passed in")
	p.run(1, "job", "hooks.yaml", "--helm-tests", "--env=BREAK=1").diagnoses("skipped", "need-unmet")
	p.wantApplication("secret/sh.helm.release.v1.shop.v1")
}
