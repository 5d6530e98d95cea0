//go:build integration

package integration

import "testing"

func TestAFieldThatLeavesTheManifestLeavesTheObject(t *testing.T) {
	p := newProject(t)
	p.hosts(rawApp)
	for name, flags := range map[string]string{"client": "--server-side=false", "server": "--server-side=true"} {
		p.write("app.yaml", mapManifest(name, "old: x, kept: x"))
		p.kubectl("apply", flags, "-f", p.dir+"/app.yaml")
		p.kubectl("patch", "configmap/"+name, "-p", `{"data":{"patched":"x"}}`)
	}
	secret := func(data string) string {
		return "---\n{apiVersion: v1, kind: Secret, metadata: {name: texts}, stringData: {" + data + "}}\n"
	}
	p.write("app.yaml", secret("old: x, kept: x"))
	p.run(0, "deploy")
	p.write("app.yaml", mapManifest("client", "kept: x")+mapManifest("server", "kept: x")+secret("kept: x"))
	p.run(0, "deploy")
	p.wantField("configmap/client", ".data", `{"kept":"x","patched":"x"}`)
	p.wantField("configmap/server", ".data", `{"kept":"x","patched":"x"}`)
	p.wantField("secret/texts", ".data", `{"kept":"eA=="}`)

	p.write("before.yaml", mapManifest("step", "old: x, kept: x"))
	p.write("after.yaml", mapManifest("step", "kept: x"))
	p.hosts("setup: [{create: before.yaml}, {apply: after.yaml}]")
	p.start("--keep=always").exits(0)
	p.wantField("configmap/step", ".data", `{"kept":"x"}`)
}

func TestUnchangedDataKeepsItsTime(t *testing.T) {
	p := newProject(t)
	p.hosts(rawApp)
	const applied = "{apiVersion: v1, kind: Secret, metadata: {name: applied}, stringData: {a: b}}\n"
	p.write("app.yaml", applied)
	p.kubectl("apply", "-f", p.dir+"/app.yaml")
	appliedAt := p.field("secret/applied", ".metadata.creationTimestamp")
	p.write("app.yaml", mapManifest("made", "a: b"))
	p.run(0, "run", "--keep=always")
	const ourTime = `.metadata.managedFields[?(@.manager=="verify")].time`
	madeAt := p.field("configmap/made", ourTime)
	p.await("the server's next second", func() bool {
		return p.kubectl("create", "configmap", "clock", "--dry-run=server", "-o", "jsonpath={.metadata.creationTimestamp}") > madeAt
	})

	p.write("app.yaml", applied+mapManifest("made", "a: b"))
	for _, command := range []string{"deploy", "run"} {
		p.run(0, command)
		p.wantField("secret/applied", ourTime, appliedAt)
		p.wantField("configmap/made", ourTime, madeAt)
	}
}

func TestAnOutdatedPodOrJobIsReplacedOnlyIfItIsOurs(t *testing.T) {
	p := newProject(t)
	p.hosts(rawApp)
	app := func(script, image string) {
		p.write("app.yaml", mapManifest("script", "SCRIPT: "+script)+`---
{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never,
 containers: [{name: c, image: "busybox:1.35", command: [sh, -c, $SCRIPT], envFrom: [{configMapRef: {name: script}}]}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {terminationGracePeriodSeconds: 0,
 containers: [{name: c, image: "`+image+`", imagePullPolicy: IfNotPresent, command: [sleep, "600"]}]}}`)
	}
	app("exit 0", "busybox:1.35")
	p.run(0, "deploy")
	p.run(0, "run").never("replacing")
	app("exit 1", "busybox:latest")
	p.run(3, "run").says("replacing job/migrate, which has read older config", "replacing pod/web, which has another image", "has failed")
	p.run(0, "delete").says("deleted job/migrate", "deleted pod/web")

	app("exit 0", "busybox:1.35")
	p.kubectl("apply", "-f", p.dir+"/app.yaml")
	p.run(0, "run")
	uid := p.field("job/migrate", ".metadata.uid")
	app("exit 1", "busybox:1.35")
	// The second run finds the ConfigMap as it wants it, and must still not trust the Job.
	for range 2 {
		p.run(3, "run").says("job/migrate has read older config, and is not this project's to replace")
	}
	p.wantField("job/migrate", ".metadata.uid", uid)
}
