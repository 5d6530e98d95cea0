//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	shopChart = "deploy: {kubectl: {}, helm: {releases: [{name: shop, chartPath: chart}]}}"
	// gatedTest waits for the file that GATE names, if it names one.
	gatedTest = `verify: [{name: check, host: {command: [sh, -c, 'echo up; until [ -e "${GATE:-/}" ]; do sleep 0.1; done']}}]`
)

func mapManifest(name, data string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {" + data + "}}\n"
}

// hosts writes a config with those stanzas and the gatedTest.
func (p *project) hosts(stanzas ...string) {
	p.needsLocalNode()
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.write("verify.yaml", "apiVersion: verify/v1\n"+gatedTest+"\n"+strings.Join(stanzas, "\n"))
}

func (p *project) writeChart(template string) {
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	p.write("chart/templates/all.yaml", template)
}

// startGated starts a run whose test waits for openGate.
func (p *project) startGated(args ...string) *process {
	return p.start(append([]string{"run", "--env=GATE=" + filepath.Join(p.dir, "gate")}, args...)...)
}

func (p *project) openGate() { p.write("gate", "") }

// startElsewhere runs the binary under another host name, from where it cannot tell whether a process of the test is alive.
func (p *project) startElsewhere(args ...string) *process {
	r := p.command(args...)
	r.cmd.Path = must(exec.LookPath("unshare"))
	r.cmd.Args = append([]string{"unshare", "--uts", "sh", "-c", `hostname elsewhere && exec "$@"`, "sh"}, r.cmd.Args...)
	return r.launch()
}

func (p *project) field(object, path string) string {
	p.Helper()
	return p.kubectl("get", object, "-o", "jsonpath={"+path+"}")
}

func (p *project) wantField(object, path, want string) {
	p.Helper()
	if got := p.field(object, path); got != want {
		p.Errorf("%s has %q at %s, want %q", object, got, path, want)
	}
}

func TestTheNextRunAdoptsWhatADeadOneLeft(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", mapManifest("plain", ""))
	p.writeChart(mapManifest("charted", ""))
	p.hosts(rawApp, shopChart, "setup: [{create: {inline: {apiVersion: v1, kind: Secret, metadata: {name: created}}}}]")
	adoptions := []string{"adopted configmap/plain", "adopted release shop", "adopted secret/created"}

	p.startElsewhere("run", "--keep=always").exits(0)
	p.startGated().awaits(`\[check\] up`).says(adoptions...).signal(syscall.SIGKILL).exits(-1)
	p.run(0, "run").says(adoptions...)
	p.wantApplication()
}

func TestACopyIsNobodys(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", mapManifest("app", ""))
	p.deploys(rawApp, "true")
	p.start("run", "--keep=always").exits(0)

	configMaps := p.client.CoreV1().ConfigMaps(p.namespace)
	saved := must(configMaps.Get(t.Context(), "app", metav1.GetOptions{}))
	p.check(configMaps.Delete(t.Context(), "app", metav1.DeleteOptions{}))
	saved.ResourceVersion = ""
	must(configMaps.Create(t.Context(), saved, metav1.CreateOptions{}))
	job := p.jobOf(saved.Labels["verify/run-id"])
	job.ObjectMeta = metav1.ObjectMeta{Name: "copy", Labels: job.Labels, Annotations: job.Annotations}
	job.Spec.Selector, job.Spec.Template.Labels, job.Spec.Suspend = nil, nil, new(true)
	must(p.client.BatchV1().Jobs(p.namespace).Create(t.Context(), &job, metav1.CreateOptions{}))

	p.start("clean").exits(0).says("removed Job")
	p.wantApplication("job.batch/copy", "configmap/app")
	p.start("run").exits(0).says("configmap/app, which existed before")
	p.wantApplication("job.batch/copy", "configmap/app")
}

// clusterRole is named after the project's namespace.
func (p *project) clusterRole(suffix string) (manifest string, exists func() bool) {
	name := p.namespace + "-" + suffix
	return "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + name + "}}\n", func() bool {
		_, err := p.client.RbacV1().ClusterRoles().Get(p.Context(), name, metav1.GetOptions{})
		return err == nil
	}
}

func TestCleanKeepsToItsNamespace(t *testing.T) {
	p := newProject(t)
	plain, plainExists := p.clusterRole("plain")
	charted, chartedExists := p.clusterRole("charted")
	p.write("app.yaml", plain)
	p.writeChart(charted)
	p.hosts(rawApp, shopChart)
	p.startGated("-n", "", "--ephemeral-namespace", "--run-id", p.namespace).awaits(`\[check\] up`).signal(syscall.SIGKILL).exits(-1)

	p.run(0, "clean").says("nothing to clean")
	p.run(0, "clean", "-n", "", "--dry-run").says("would remove Namespace verify-.*run " + p.namespace)
	p.run(0, "clean", "--run-id", p.namespace).says("removed Helm release", "removed Namespace")
	if plainExists() || chartedExists() {
		t.Error("a ClusterRole is left")
	}
}

func TestAPendingReleaseBlocksNobody(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"helm3", "helm4"} {
		t.Run(version, func(t *testing.T) {
			p := newProject(t)
			p.hosts(shopChart)
			p.env = []string{"PATH=" + os.Getenv("VERIFY_TEST_TOOLS") + "/" + version + "/bin:" + os.Getenv("PATH")}
			// Helm waits for a hook, and this one never starts.
			killDuringHook := func() {
				p.writeChart(`{apiVersion: batch/v1, kind: Job, metadata: {name: hook, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}},
					spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: busybox}]}}}}`)
				r := p.start("run")
				p.await("the hook", func() bool { return r.hasEnded() || p.kubectl("get", "jobs", "-o", "name") != "" })
				r.signal(syscall.SIGKILL).exits(-1)
				p.writeChart(mapManifest("app", ""))
			}
			killDuringHook()
			p.run(0, "clean").says("removed Helm release")
			p.wantApplication()

			killDuringHook()
			p.run(0, "deploy").says("left as pending-install")

			killDuringHook()
			p.kubectl("delete", "job/hook")
			p.run(0, "run").says("rolling back release shop", "existed before")
			p.startElsewhere("delete").exits(0).says("uninstalled release shop")
			p.wantApplication()
		})
	}
}

func TestDeleteKeepsToItsProject(t *testing.T) {
	p := newProject(t)
	p.hosts()
	const space = "{apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE-own}}\n"
	for folder, repository := range map[string]string{"shop": "shop", "second-checkout": "shop", "bank": "bank"} {
		p.write(folder+"/.git/config", "[remote \"origin\"]\nurl = https://example.com/"+repository)
		p.write(folder+"/verify.yaml", "apiVersion: verify/v1\n"+rawApp)
		p.write(folder+"/app.yaml", space+mapManifest("common", "")+mapManifest(repository, ""))
	}
	in := func(folder string, args ...string) *process {
		r := p.command(append(args, "-n", p.namespace+"-own")...)
		r.cmd.Dir = filepath.Join(p.dir, folder)
		return r.launch().exits(0)
	}
	in("shop", "deploy")
	in("bank", "delete").says("left configmap/common, which another project deployed", "left namespace/").never("deleted")
	in("bank", "deploy")
	in("second-checkout", "delete").says("deleted configmap/shop", "deleted configmap/common", "left namespace/.* holds configmap/bank")
	in("bank", "delete", "--force").says("deleted configmap/bank", "left namespace/.*another project created")
	in("second-checkout", "delete").says("deleted namespace/")
}
