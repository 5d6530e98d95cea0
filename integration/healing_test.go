//go:build integration

package integration

import (
	"os/exec"
	"testing"
)

func TestALaterTestFindsADockerNetworkThatWasMissing(t *testing.T) {
	p := newProject(t).withDocker()
	create := "- {name: create, host: {command: [" + must(exec.LookPath("docker")) + ", network, create, " + p.namespace + "]}}\n"
	p.dockerTests(entry("early", "true") + create + entry("late", "echo fine"))
	t.Cleanup(func() { p.docker("network", "rm", p.namespace) })
	p.run(3, "--parallel=1", "--docker-network", p.namespace).says("network "+p.namespace+" not found").prints("late", "fine")
}
