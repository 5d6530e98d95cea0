//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// buildsTwoImages has the test's image built on another artifact, both with no registry in their names.
func (p *project) buildsTwoImages() {
	p.write("base/Dockerfile", fromBusybox+"\nCOPY word /")
	p.write("base/word", "one")
	p.write("app/Dockerfile", "ARG BASE\nFROM $BASE\nCMD cat /word")
	p.builds("build: {artifacts: [{image: base, context: base}, {image: app, context: app, requires: [{image: base, alias: BASE}]}]}")
}

func TestDockersCommandBuildsThroughPodmansSocket(t *testing.T) {
	p := buildProject(t).withPodman()
	p.check(os.Remove(filepath.Join(p.dir, "bin/docker")))
	p.buildsTwoImages()
	p.run(0).prints("check", "one").never("tried again")
	p.write("base/word", "two")
	p.run(0, "--mode", "local", "-d", "").prints("check", "two")
}

func TestPodmanAloneOnThePath(t *testing.T) {
	p := buildProject(t).withPodman()
	p.check(os.Remove(filepath.Join(p.dir, "bin/docker")))
	for _, program := range []string{"env", "tar"} {
		p.check(os.Symlink(must(exec.LookPath(program)), filepath.Join(p.dir, "bin", program)))
	}
	p.env = append(p.env, "PATH="+p.dir+"/bin")
	p.buildsTwoImages()
	p.run(0).prints("check", "one").never("tried again")

	// A node looks for a name without a registry under docker.io, and Podman would put it under localhost.
	p.executable("bin/kind", `if [ "$2" = image-archive ]; then tar -xOf "$3" manifest.json; fi`)
	p.run(0, "build", "--kube-context", "kind-dev", "-d", "").says(`"RepoTags":\["docker.io/library/app:[0-9a-f]{64}"\]`)
}
