//go:build integration

package integration

import (
	"encoding/base64"
	"os"
	"syscall"
	"testing"
)

func TestATemplatedValueReachesAContainerUnchanged(t *testing.T) {
	const value = `pa$$word-$(WHO)`
	p := newProject(t).withDocker()
	p.env = append(p.env, "PASSWORD="+value)
	p.write("verify.yaml", `
		apiVersion: verify/v1
		setup:
		  - run:
		      name: step
		      kind: Job
		      image: busybox:1.35
		      env: {WHO: bob, P: "{{.PASSWORD}}"}
		      command: [sh, -c, 'test "$P" = "$0" && test ${#P} = 15', "{{.PASSWORD}}"]
		verify:
		  - name: job
		    executionMode: {kubernetesCluster: {}}
		    container:
		      image: busybox:1.35
		      env: [{name: WHO, value: bob}, {name: P, value: "$(WHO):{{.PASSWORD}}"}]
		      command: [echo, "$(P)"]`)
	p.run(0).prints("job", "bob:"+value)
	p.run(0, "--mode", "local").prints("job", "bob:"+value)
}

func TestWhatAStepReadsFromASecretIsMasked(t *testing.T) {
	const password = "hunter22-of-the-db"
	encoded := base64.StdEncoding.EncodeToString([]byte(password))
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.apply("{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {password: " + encoded + "}}")
	p.write("verify.yaml", `
		apiVersion: verify/v1
		setup:
		  - get: {resource: secret/db, jsonPath: .data.password}
		  - get: {resource: secret/db, jsonPath: .data.password, as: ENCODED}
		verify:
		  - {name: check, host: {command: [sh, -c, 'echo $ENCODED $PLAIN'], env: {PLAIN: "{{b64dec .ENCODED}}"}}}`)
	p.start().exits(0).prints("check", "*** ***").says(`secret/db: \*\*\*`).never(password + "|" + encoded)
}

func TestAfterASignalAHangingTeardownActionIsEndedAndTheRestFollows(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("verify.yaml", `
		apiVersion: verify/v1
		customActions:
		  - name: stuck
		    executionMode: {kubernetesCluster: {}}
		    containers: [{name: stuck, image: "busybox:1.35", command: [sh, -c, "echo begun; sleep 3000"]}]
		teardown:
		  - action: stuck
		  - create: {inline: {apiVersion: v1, kind: ConfigMap, metadata: {name: after}}}
		verify: [{name: check, host: {command: ["true"]}}]`)
	p.start().awaits(`\] begun`).signal(syscall.SIGTERM).finishes(143).
		says("this step gets 20s", "did not finish within 20s", "created configmap/after")
}

func TestTheCommandThatRemovesAKeptObjectIsQuoted(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("verify.yaml", `
		apiVersion: verify/v1
		setup: [{create: {inline: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "-pod reader;x"}}}}]
		verify: [{name: check, host: {command: ["true"]}}]`)
	p.start("--keep", "always").exits(0).says(`delete roles.rbac.authorization.k8s.io -- '-pod reader;x'\n`)
}
