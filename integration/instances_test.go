//go:build integration

package integration

import (
	"strings"
	"syscall"
	"testing"
)

func TestAnInstanceIsRemovedOnlyByItsConfig(t *testing.T) {
	p := newProject(t)
	var configs string
	for _, name := range []string{"a", "b"} {
		p.write(name+".yaml", "---\n{apiVersion: v1, kind: ConfigMap, metadata: {generateName: made-, labels: {of: "+name+"}}}")
		configs += "---\n{apiVersion: skaffold/v4beta11, kind: Config, metadata: {name: " + name + "}, " +
			"manifests: {rawYaml: [" + name + ".yaml]}}\n"
	}
	p.write("verify.yaml", configs)
	madeBy := func(name string) string {
		return p.kubectl("get", "configmaps", "-l", "of="+name, "-o", "jsonpath={..metadata.name}")
	}

	p.run(0, "deploy")
	ofB := madeBy("b")
	p.run(0, "deploy", "-m", "a")
	p.wantMatches(madeBy("a"), `^made-\w+$`)
	p.run(0, "delete", "-m", "a").says("left configmap/" + ofB)
	p.wantMatches(madeBy("a")+"|"+madeBy("b"), `^\|`+ofB+"$")

	p.kubectl("label", "configmap/"+ofB, "verify/instance-of-")
	p.run(0, "delete", "--force").says("warning: left configmap/" + ofB + ", which does not say")
	p.wantMatches(madeBy("b"), "^"+ofB+"$")
}

func TestOnlyAnEndedRunsInstancesAreRemoved(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", "---\n{apiVersion: v1, kind: ConfigMap, metadata: {generateName: made-, labels: {app: a}}}")
	p.hosts(rawApp)
	names := func() string {
		return p.kubectl("get", "configmaps", "-l", "app=a", "-o", "jsonpath={..metadata.name}")
	}

	p.run(0, "run", "--keep=always")
	kept := names()
	live := p.startGated().awaits(`\[check\] up`).says("deleted configmap/" + kept)
	held := names()
	p.run(0, "run").never(held)
	p.wantMatches(names(), "^"+held+"$")

	live.signal(syscall.SIGKILL).exits(-1)
	p.run(0, "run").says("deleted configmap/" + held)
	p.wantApplication()
}

func TestWhatAnEndedRunLeftBehindAServiceStopsTheTests(t *testing.T) {
	t.Parallel()
	t.Run("a workload", func(t *testing.T) {
		p := newProject(t)
		p.hosts(rawApp)
		p.write("app.yaml", wordServer("Deployment", "before-renaming", ""))
		p.run(0, "run", "--keep=always")
		p.write("app.yaml", wordServer("Deployment", "web", ""))
		p.start("run").exits(3).says("was left by an earlier run", "delete deployment/before-renaming").never(`\[check\] up`)
	})
	t.Run("a release", func(t *testing.T) {
		p := newProject(t)
		p.hosts("deploy: {helm: {releases: [{name: r, chartPath: chart}]}}")
		workload, service, _ := strings.Cut(wordServer("Deployment", "charted", ""), "---")
		p.writeChart(workload)
		p.run(0, "run", "--keep=always")
		p.hosts(rawApp)
		p.write("app.yaml", "---"+service)
		p.start("run").exits(3).says("of deployment/charted, .* was left by an earlier run").never(`\[check\] up`)
	})
}
