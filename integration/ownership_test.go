//go:build integration

package integration

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	fp "github.com/verify/verify/integration/faultproxy"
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

// together holds back the first of the requests that match until there are that many.
func together(count int32, matches func(*http.Request) bool) fp.Fault {
	var arrived atomic.Int32
	all := make(chan struct{})
	open := sync.OnceFunc(func() { close(all) })
	return fp.On(matches, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if arrived.Add(1) >= count {
				open()
			}
			select {
			case <-all:
				next.ServeHTTP(w, r)
			case <-r.Context().Done():
			}
		})
	})
}

func writes(r *http.Request) bool { return r.Method != http.MethodGet }

// wantOneWinner wants one of two gated runs refused while the other goes on to pass.
func (p *project) wantOneWinner(a, b *process) {
	p.Helper()
	p.await("one run to end", func() bool { return a.hasEnded() || b.hasEnded() })
	if b.hasEnded() {
		a, b = b, a
	}
	a.exits(3).says("is in use by run same").never(`\[check\] up`)
	p.openGate()
	b.exits(0)
}

func TestOfTwoRunsThatWriteTogetherOneWins(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		stanza     string
		isDeployed bool
	}{
		"a new object":           {rawApp, false},
		"an object that existed": {rawApp, true},
		"a new release":          {shopChart, false},
		"a release that existed": {shopChart, true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.write("app.yaml", mapManifest("app", "a: b"))
			p.writeChart(mapManifest("app", "a: b"))
			p.hosts(c.stanza)
			if c.isDeployed {
				p.run(0, "deploy")
			}
			p.through(together(2, writes))
			p.wantOneWinner(p.startGated("--run-id=same"), p.startGated("--run-id=same"))
			if c.isDeployed {
				p.startElsewhere("delete").exits(0).says("deleted|uninstalled")
			}
			p.wantApplication()
		})
	}
}

func TestRunsThatEachGetAPartDoNotBothLose(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", mapManifest("a", "")+mapManifest("b", ""))
	p.hosts(rawApp)
	p.write("b-first.yaml", mapManifest("b", "")+mapManifest("a", ""))
	p.write("reversed.yaml", strings.Replace(p.read("verify.yaml"), "app.yaml", "b-first.yaml", 1))
	// Each run names its first object by its UID once it has created it.
	p.through(together(2, func(r *http.Request) bool { return r.URL.Query().Get("fieldManager") == "verify-marks" }))
	p.wantOneWinner(p.startGated("--run-id=same"), p.startGated("--run-id=same", "-f", "reversed.yaml"))
	p.wantApplication()
}

func TestModulesOfOneRunShareAnObject(t *testing.T) {
	p := newProject(t)
	for _, module := range []string{"a", "b", "c"} {
		p.write(module+"/app.yaml", mapManifest("shared", ""))
		p.write(module+"/verify.yaml", "apiVersion: verify/v1\n"+rawApp)
	}
	p.hosts("requires: [{path: a}, {path: b}, {path: c}]")
	p.run(0, "run").never("will be left")
	p.wantApplication()
}

func TestAnEqualRunIDOnAnotherMachineIsAnotherRun(t *testing.T) {
	p := newProject(t)
	p.apply(mapManifest("theirs", ""))
	p.write("app.yaml", mapManifest("theirs", "")+mapManifest("app", ""))
	p.deploys(rawApp, graceful)
	p.env = []string{"PATH=" + os.Getenv("PATH"), "VERIFY_RUN_ID=" + p.namespace}
	live := p.start("run").awaits(`\[check\] up`)
	p.startElsewhere("run").exits(3).says("configmap/theirs may be in use by run", "verify clean --run-id "+p.namespace)
	p.startElsewhere("clean").exits(3).says("still running elsewhere").never("removed")

	live.signal(syscall.SIGKILL).exits(-1)
	p.startElsewhere("clean").exits(0).says("removed Job", "removed ConfigMap .*/app", "removed the claim on ConfigMap .*/theirs")
	p.wantApplication("configmap/theirs")
	p.wantField("configmap/theirs", ".metadata.annotations}{.metadata.labels", "")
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
