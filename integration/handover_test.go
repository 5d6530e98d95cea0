//go:build integration

package integration

import (
	"syscall"
	"testing"
)

func TestAnotherProjectLeavesWhatARunKept(t *testing.T) {
	p := newProject(t)
	other := *p
	other.dir = t.TempDir()
	for _, each := range []*project{p, &other} {
		each.write("app.yaml", mapManifest("plain", ""))
		each.writeChart(mapManifest("charted", ""))
		each.hosts(rawApp, shopChart)
	}
	id := "--run-id=" + p.namespace
	p.start("run", "--keep=always", id).exits(0)
	other.start("run").exits(0).says("configmap/plain, which existed before", "release shop, which existed before")
	p.wantField("configmap/plain", ".metadata.labels.verify/run-id", p.namespace)
	p.start("clean", id).exits(0).says("removed ConfigMap .*/plain", "removed Helm release .*shop")
	p.wantApplication()
}

// reader is a workload that refers to a ConfigMap, and starts no pod.
func reader(name, config string) string {
	return "---\n{apiVersion: batch/v1, kind: CronJob, metadata: {name: " + name + "}, spec: {schedule: '@yearly', suspend: true, " +
		"jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'busybox:1.35', " +
		"envFrom: [{configMapRef: {name: " + config + ", optional: true}}]}]}}}}}}\n"
}

func TestWhatALeftWorkloadNeedsStays(t *testing.T) {
	p := newProject(t)
	p.apply(reader("theirs", "for-theirs"))
	p.write("app.yaml", reader("ours", "for-ours")+reader("theirs", "for-theirs"))
	p.writeChart(reader("charted", "for-chart"))
	p.write("step.yaml", mapManifest("for-ours", "")+mapManifest("for-theirs", "")+mapManifest("for-chart", "")+mapManifest("unused", ""))
	p.hosts(rawApp, shopChart, "setup: [{create: step.yaml}]")
	p.start("deploy").exits(0)

	p.start("dev").awaits(`\[check\] up`).signal(syscall.SIGINT).exits(130).
		says("for-ours stays, because cronjob/ours uses it", "for-chart stays, because release shop uses it", "removed ConfigMap .*/unused")
	p.start("run").exits(0).says("updated configmap/for-ours", "updated configmap/for-theirs")
	p.start("clean").exits(0)
	p.wantField("configmap/for-chart", ".metadata.name", "for-chart")
	p.start("delete").exits(0).says("deleted configmap/for-ours", "deleted configmap/for-chart")
	p.wantField("configmap/for-theirs", ".metadata.annotations", "")
}

func TestDevLeavesWhatADroppedWorkloadNeeds(t *testing.T) {
	p := newProject(t)
	workloads := reader("dropped", "for-dropped") + reader("tested", "for-tested")
	p.apply(workloads)
	p.write("app.yaml", workloads+mapManifest("for-dropped", "")+mapManifest("for-tested", ""))
	p.hosts(rawApp)

	loop := p.start("dev").awaits(`\[check\] up`)
	p.write("app.yaml", reader("tested", "for-tested"))
	loop.awaits("removed ConfigMap .*/for-tested").signal(syscall.SIGINT).exits(130).says("for-dropped stays")
	p.wantField("configmap/for-dropped", ".metadata.name", "for-dropped")
}

func TestAKeyOnceAppliedAsStringDataLeavesTheSecret(t *testing.T) {
	p := newProject(t)
	p.hosts(rawApp)
	secret := func(name, texts string) string {
		return "---\n{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}, stringData: {" + texts + "}}\n"
	}
	ways := map[string][]string{"client": nil, "server": {"--server-side"}, "released": {"--server-side", "--field-manager=verify"}}
	var manifests string
	for name, flags := range ways {
		p.write("app.yaml", secret(name, "old: x, kept: x"))
		p.kubectl(append([]string{"apply", "-f", p.dir + "/app.yaml"}, flags...)...)
		p.kubectl("patch", "secret/"+name, "-p", `{"stringData":{"patched":"x"}}`)
		manifests += secret(name, "kept: x")
	}
	p.write("app.yaml", manifests)
	p.start("deploy").exits(0)
	for name := range ways {
		p.wantField("secret/"+name, ".data", `{"kept":"eA==","patched":"eA=="}`)
	}
}
