//go:build integration

package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// shell runs a script with the caller's tools, in that folder.
func (p *project) shell(dir, script string, env ...string) string {
	p.Helper()
	command := exec.CommandContext(p.Context(), "sh", "-ec", script)
	command.Dir, command.Env = dir, append(append(os.Environ(), "KUBECONFIG="+p.kubeconfig), env...)
	out, err := command.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// wantInstalled does the main job with the program in a folder, which must know its commit.
func (p *project) wantInstalled(bin string) {
	p.Helper()
	p.binary = filepath.Join(bin, "verify")
	p.run(0, "version").says(`^verify \S+ \(commit ` + p.shell("..", "git rev-parse HEAD")[:12])
	p.tests(entry("good", "echo fine") + entry("bad", "exit 1"))
	p.run(1).prints("good", "fine").says("1 passed, 1 failed")
}

// wantSyncedRound plays a round of the dev loop with the program that is installed, and returns what the first round has printed.
func (p *project) wantSyncedRound() string {
	p.Helper()
	l := p.withBuildTools().syncedApplication().dev()
	first := l.verdict("1 passed", firstAnswer)
	p.write("app/src/word.txt", "two")
	l.verdict(wasSynced, "two writable cache serve.sh word.txt")
	l.press("q")
	l.finishes(0)
	return first
}

func TestInstallFromTheArchive(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	dist := t.TempDir()
	p.shell("..", fmt.Sprintf("make dist DIST=%s VERSION=v9.8.7 PLATFORMS=linux/%s", dist, runtime.GOARCH))
	p.shell(dist, "sha256sum -c verify_v9.8.7_checksums.txt; tar xzf verify_v9.8.7_linux_*.tar.gz; test -s LICENSE; ln -s verify kubectl-verify")
	p.wantInstalled(dist)
	p.run(0, "--version").says("v9.8.7")
	p.wantMatches(p.shell(p.dir, "kubectl verify good -n "+p.namespace+"; kubectl verify job --help", "PATH="+dist+":"+os.Getenv("PATH"), "HOME="+p.dir),
		`\[good\] fine`, `Usage:\n  kubectl verify job `)
	if first := p.wantSyncedRound(); strings.Contains(first, "compiling the helper") {
		t.Errorf("the archive's helper was not used:\n%s", first)
	}
}

func TestInstallFromAClone(t *testing.T) {
	p := newProject(t)
	clone, bin := t.TempDir(), t.TempDir()
	// The same flags as `make build`, so that the dependencies need not be compiled again.
	p.shell(clone, "git clone -q file://"+must(filepath.Abs(".."))+" .; go install -trimpath ./cmd/verify", "GOBIN="+bin, "GOFLAGS=-buildvcs=true", "CGO_ENABLED=0")
	p.wantInstalled(bin)
	p.wantMatches(p.wantSyncedRound(), "compiling the helper")
}

func TestTheImageForCI(t *testing.T) {
	p := newProject(t).withDocker()
	p.shell("..", "docker build -q --build-arg BASE=busybox:1.35 -t "+p.namespace+" .")
	p.script("echo fine")
	p.write("kubeconfig", p.kubectl("config", "view", "--flatten"))
	p.wantMatches(p.docker("run", "--rm", "--network=host", "--volume", p.dir+":/src", "--workdir=/src", "--env=PATH=/bin:/usr/local/bin", p.namespace,
		"sh", "-c", "verify --kubeconfig kubeconfig -n "+p.namespace), `\[check\] fine`, "1 passed")
}

func TestTheLibraryExample(t *testing.T) {
	p := newProject(t)
	p.write("kubeconfig", p.kubectl("config", "view", "--flatten"))
	out := p.shell("..", "kubectl config set-context --current --namespace "+p.namespace+"; go run -trimpath ./examples/library", "KUBECONFIG="+p.dir+"/kubeconfig", "CGO_ENABLED=0")
	if p.wantNothingLeft(); !strings.HasSuffix(out, "hello from a Job\npassed\n") {
		t.Errorf("got %s", out)
	}
}
