//go:build integration

package integration

import (
	"encoding/base64"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// withDocker gives the binary the test cluster's engine, and names its runs after the namespace.
func (p *project) withDocker() *project {
	p.needsLocalNode()
	p.env = append(p.env, "DOCKER_HOST="+os.Getenv("DOCKER_HOST"), "VERIFY_RUN_ID="+p.namespace, "CALLER=secret")
	if !p.usesDocker {
		p.addBuildx()
	}
	p.usesDocker = true
	return p
}

// addBuildx puts the plugin into the binary's home, so that `docker build` means BuildKit as it does for users.
// That home is also a build context, so buildx keeps its state elsewhere.
func (p *project) addBuildx() {
	p.check(os.MkdirAll(filepath.Join(p.dir, ".docker"), 0o755))
	p.check(os.Symlink(filepath.Join(os.Getenv("DOCKER_CONFIG"), "cli-plugins"), filepath.Join(p.dir, ".docker/cli-plugins")))
	p.env = append(p.env, "BUILDX_CONFIG="+p.TempDir())
}

// dockerProject's tests run in Docker, in busybox unless they say otherwise.
func dockerProject(t *testing.T, list string) *project {
	p := newProject(t).withDocker()
	p.dockerTests(list)
	return p
}

func (p *project) dockerTests(list string) {
	p.write("verify.yaml", "apiVersion: verify/v1\ndefaults: {container: {image: 'busybox:1.35'}}\nverify:\n"+p.text(list))
}

func (p *project) docker(args ...string) string {
	p.Helper()
	out, err := exec.Command("docker", args...).CombinedOutput()
	if err != nil {
		p.Fatalf("docker %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p *project) dockerContainers() []string {
	return strings.Fields(p.docker("ps", "--all", "--format", "{{.Names}}", "--filter", "label=verify/run-id="+p.namespace))
}

func (p *project) dockerObjects() []string {
	return append(p.dockerContainers(), strings.Fields(p.docker("network", "ls", "--format", "{{.Name}}", "--filter", "label=verify/run-id="+p.namespace))...)
}

func TestDockerOutcomes(t *testing.T) {
	p := dockerProject(t, `
		- name: Passes, with any name
		  container: {name: Any_Name, command: [sh, -c], args: ['echo "$OWN $FLAG [$CALLER] $PATH"; pwd; seq 20000; printf end'], workingDir: /tmp, env: [{name: OWN, value: own}]}
		- {name: fails, container: {command: [sh, -c, 'echo boom >&2; exit 37']}}
		- {name: absent, container: {command: [pytest-9]}}
		# A busy engine loses the OOM event of a container that has only just started, or that ends at once.
		- name: hog
		  container: {command: [sh, -c, 'sleep 2; tail /dev/zero; code=$?; sleep 2; exit $code'], resources: {limits: {memory: 24Mi}}}
		- {name: slow, timeout: 15, container: {command: [sh, -c, 'trap "exit 0" TERM; echo began; sleep 600 & wait']}}
		- {name: no-tag, container: {image: "localhost:5000/library/busybox:nope"}}
		- {name: invalid, container: {image: "Busy::box"}}
		- {name: down, container: {image: "127.0.0.1:1/app:1"}}
		- {name: never, container: {image: "absent:1", imagePullPolicy: Never}}`)
	p.run(1, "--env", "FLAG=flag", "--patience=1s").
		prints("Passes, with any name", append(append([]string{"own flag [] /bin", "/tmp"}, numbers(20000)...), "end")...).
		diagnoses("failed", "exit-code").diagnoses("error", "command-not-found").diagnoses("failed", "out-of-memory").diagnoses("failed", "timeout").
		diagnoses("error", "image-not-found").diagnoses("error", "image-name-invalid").diagnoses("error", "image-registry-unreachable").
		diagnoses("error", "image-never-pull").
		says(`exit code: +37\n.*\| boom`, `last lines: \| began`, "limit of 24Mi", "pulling busybox:1.35", "1 passed, 3 failed, 5 in error")
}

func TestDockerInterruptions(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		interrupt func(*process)
		exit      int
		says      string
	}{
		"signal":      {func(r *process) { r.signal(syscall.SIGTERM) }, 143, "1 cancelled"},
		"docker stop": {func(r *process) { r.docker("stop", r.dockerContainers()[0]) }, 3, "container-stopped"},
		"docker rm":   {func(r *process) { _ = exec.Command("docker", "rm", "--force", r.dockerContainers()[0]).Run() }, 3, "container-stopped"},
	} {
		t.Run(name, func(t *testing.T) {
			r := dockerProject(t, entry("check", graceful)).start().awaits(`\[check\] up`)
			c.interrupt(r)
			r.finishes(c.exit).says(c.says)
		})
	}
}

func TestDockerNetworks(t *testing.T) {
	p := dockerProject(t, entry("server", "echo pong | nc -l -p 7000")+entry("client", "until nc server 7000 </dev/null 2>/dev/null; do usleep 100000; done"))
	p.run(0).prints("client", "pong")

	p.docker("network", "create", p.namespace)
	p.run(0, "--docker-network", p.namespace).prints("client", "pong")
	p.docker("network", "rm", p.namespace)
	p.run(3, "--docker-network", p.namespace).diagnoses("error", "docker-refused")
}

func TestDockerMounts(t *testing.T) {
	p := dockerProject(t, entry("check", "cat /in/file; ! touch /in/new 2>/dev/null; echo written >/out/file",
		"executionMode: {local: {mounts: ['in:/in:ro', {source: out, target: /out}]}}"))
	p.write("in/file", "content")
	p.write("out/file", "")
	p.run(0).prints("check", "content")
	p.wantMatches(string(must(os.ReadFile(filepath.Join(p.dir, "out/file")))), "^written")
	p.run(2, "--mode", "cluster").says("cannot mount")
}

func TestUseLocalImages(t *testing.T) {
	p := newProject(t).withDocker()
	image := "localhost:5000/" + p.namespace
	p.docker("tag", "localhost:5000/library/busybox:1.35", image)
	defer p.docker("rmi", image)
	p.dockerTests("- {name: check, container: {image: '" + image + "', command: ['true']}}")
	p.run(3).diagnoses("error", "image-not-found").says("useLocalImages: true")
	p.run(0, "--images", image).never("pulling")
	p.dockerTests("- {name: check, container: {image: '" + image + "', command: ['true']}, executionMode: {local: {useLocalImages: true}}}")
	p.run(0).never("pulling")
}

// privateRegistry is the test cluster's registry behind a password. login writes that where Docker keeps it.
func (p *project) privateRegistry() (address string, login func()) {
	upstream := httputil.NewSingleHostReverseProxy(must(url.Parse("http://127.0.0.1:5000")))
	address = p.registry(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user == "ci" && password == "letmein" {
			upstream.ServeHTTP(w, r)
		} else {
			answering(http.StatusUnauthorized)(w, r)
		}
	})
	return address, func() {
		p.write(".docker/config.json", `{"auths": {"`+address+`": {"auth": "`+base64.StdEncoding.EncodeToString([]byte("ci:letmein"))+`"}}}`)
	}
}

func TestDockerCredentials(t *testing.T) {
	p := newProject(t).withDocker()
	address, login := p.privateRegistry()
	p.dockerTests("- {name: check, container: {image: '" + address + "/library/busybox:1.35', command: ['true']}}")
	p.run(3).diagnoses("error", "image-denied")
	login()
	p.run(0)
}

func TestDockerContextsAndNoEngine(t *testing.T) {
	p := dockerProject(t, entry("check", "true"))
	config := []string{"--config", filepath.Join(p.dir, ".docker"), "context"}
	p.docker(append(config, "create", "real", "--docker", "host="+os.Getenv("DOCKER_HOST"))...)
	p.docker(append(config, "create", "dead", "--docker", "host=unix://"+p.dir+"/absent.sock")...)
	p.docker(append(config, "use", "real")...)
	p.env = append(p.env, "DOCKER_HOST=")
	p.run(0)
	p.env = append(p.env, "DOCKER_CONTEXT=dead")
	p.run(3).diagnoses("error", "docker-unreachable").says("absent.sock", "--mode cluster").never("CLEAN-UP")
	p.env = append(p.env, "DOCKER_CONTEXT=unknown")
	p.run(3).says(`cannot use Docker context "unknown"`)
}

func TestDockerKeepAndClean(t *testing.T) {
	p := dockerProject(t, entry("check", "exit 1"))
	p.start("--keep=failed").exits(1).says("KEPT Docker container verify-check-", "docker logs verify-check-").never("CLEAN-UP")
	p.dockerTests(entry("check", graceful))
	p.start().awaits(`\[check\] up`).signal(syscall.SIGKILL).exits(-1)
	live := p.start().awaits(`\[check\] up`)
	p.start("clean").exits(3).says("removed Docker container", "removed Docker network", "still running")
	if left := p.dockerObjects(); len(left) != 2 {
		t.Errorf("got %v, want the live run's container and network", left)
	}
	live.signal(interrupt).finishes(130)
}

func TestModeMovesATestWithoutChangingIt(t *testing.T) {
	p := newProject(t).withDocker()
	p.dockerTests(`
		- name: for-docker
		  container: {name: Not_DNS, command: [echo, '$$ $(A)'], env: [{name: A, value: a}]}
		- name: for-cluster
		  container: {command: [echo, '$$ $(A) $(B)'], env: [{name: A, value: a}]}
		  executionMode: {kubernetesCluster: {overrideType: strategic, overrides: {spec: {template: {spec: {containers: [{name: for-cluster, args: [patched]}]}}}}}}`)
	for mode, other := range map[string]string{"cluster": "Docker at", "local": "created Job"} {
		p.run(0, "--mode", mode).prints("for-docker", "$$ $(A)").prints("for-cluster", "$ a $(B) patched").never(other)
	}
	p.run(0).says("Docker at", "created Job")
}

func TestActions(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"local", "kubernetesCluster"} {
		t.Run(mode, func(t *testing.T) {
			p := newProject(t).withDocker()
			action := func(name, keys, first, second string) string {
				return "- {name: " + name + ", executionMode: {" + mode + ": {}}, containers: [" +
					"{name: one, image: 'busybox:1.35', command: [sh, -c, '" + first + "']}, {name: two, image: 'busybox:1.35', command: [sh, -c, '" + second + "']}], " + keys + "}\n"
			}
			p.write("skaffold.yaml", "apiVersion: skaffold/v4beta13\ncustomActions:\n"+action("fine", "", "echo $WORD", "echo 2")+
				action("fast", "", "exit 1", "sleep 600")+action("safe", "failFast: false", "exit 1", "sleep 4; echo late")+
				action("slow", "timeout: 12, failFast: false", "true", "sleep 600"))
			p.write("vars.env", "WORD=1")
			p.run(0, "exec", "fine", "--env-file", "vars.env").prints("one", "1").prints("two", "2")
			p.run(1, "exec", "fast").says("0 passed, 1 failed, 1 cancelled")
			p.run(1, "exec", "safe").prints("two", "late").says("1 passed, 1 failed")
			p.run(1, "exec", "slow").diagnoses("failed", "timeout").says("1 passed, 1 failed")
		})
	}
}

func TestAnActionIsNeverRetried(t *testing.T) {
	p := newProject(t)
	p.write("job.yaml", `
		apiVersion: batch/v1
		kind: Job
		spec: {backoffLimit: 5, template: {spec: {containers: [{name: one, command: [sh, -c, "echo once; exit 1"]}, {name: two, command: ["true"]}]}}}`)
	p.write("skaffold.yaml", `
		apiVersion: skaffold/v4beta13
		customActions:
		  - name: migrate
		    failFast: false
		    executionMode: {kubernetesCluster: {jobManifestPath: job.yaml}}
		    containers: [{name: one, image: "busybox:1.35"}, {name: two, image: "busybox:1.35"}]`)
	p.run(1, "exec", "migrate").prints("one", "once").says("1 passed, 1 failed").never("warning")
}

func TestAJobsDeadlineHoldsInDocker(t *testing.T) {
	p := newProject(t).withDocker()
	p.script("sleep 30", jobSpec("activeDeadlineSeconds: 8"))
	p.run(1, "--mode", "local").diagnoses("failed", "timeout")
}
