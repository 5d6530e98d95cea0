//go:build integration

package integration

import (
	"os/exec"
	"path/filepath"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/verify/verify/internal/sys/shell"
)

// asKindCluster makes the test cluster look like one of kind's, to the binary and to the real kind.
// No node image can be had, so the node's container is a busybox that has ctr and the socket of our containerd.
// It goes after withBuildTools.
func (p *project) asKindCluster() *project {
	p.addKindNode("control-plane", p.needsLocalNode())
	// kind runs its commands with --privileged. They do not need that, and Docker 20 cannot give it on a machine that lacks a capability.
	p.executable("bin/docker", `if [ "$1 $2" = "exec --privileged" ]; then shift 2; set -- exec "$@"; fi`+"\n"+
		"exec "+shell.Join(must(exec.LookPath("docker")))+` "$@"`)
	p.env = append(p.env, "VERIFY_DEFAULT_REPO=")
	p.renameContext("kind-" + p.namespace)
	return p
}

// addKindNode starts the container for the node that has that state folder.
func (p *project) addKindNode(role, state string) {
	node := p.namespace + "-" + role
	arguments := []string{
		"run", "--detach", "--name", node, "--network=none",
		"--label", "io.x-k8s.kind.cluster=" + p.namespace, "--label", "io.x-k8s.kind.role=" + role,
		"--volume", state + "/containerd.sock:/run/containerd/containerd.sock",
		"--volume", state + "/containerd.toml:/etc/containerd/config.toml:ro",
	}
	for _, program := range []string{"ctr", "containerd"} {
		arguments = append(arguments, "--volume", must(exec.LookPath(program))+":/bin/"+program+":ro")
	}
	// Debian's programs need its C library.
	for _, libraries := range must(filepath.Glob("/lib*")) {
		arguments = append(arguments, "--volume", libraries+":"+libraries+":ro")
	}
	p.docker(append(arguments, "localhost:5000/pause:1")...)
	p.Cleanup(func() { p.docker("rm", "--force", node) })
}

func (p *project) renameContext(name string) {
	config := must(clientcmd.LoadFromFile(p.kubeconfig))
	config.Contexts[name] = config.Contexts[config.CurrentContext]
	config.CurrentContext = name
	p.kubeconfig = filepath.Join(p.TempDir(), "kubeconfig")
	p.check(clientcmd.WriteToFile(*config, p.kubeconfig))
}

// loadedImageConfig names the image after the namespace. No registry has it, so a Job can run it only if it was loaded.
func (p *project) loadedImageConfig(artifact string) {
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build: {artifacts: [{image: $NAMESPACE, `+artifact+`}]}
		verify: [{name: check, container: {image: $NAMESPACE}, executionMode: {kubernetesCluster: {}}}]`)
}

func TestKindLoadsAnImageFromTheEngine(t *testing.T) {
	p := buildProject(t).asKindCluster()
	p.write("app/Dockerfile", fromBusybox+"\nCOPY word /\nCMD cat /word")
	p.write("app/word", "one-$NAMESPACE")
	p.loadedImageConfig("context: app")
	p.run(0).prints("check", "one-"+p.namespace)
	p.write("app/word", "two-$NAMESPACE")
	p.run(0).prints("check", "two-"+p.namespace)

	t.Log("a cluster that was made anew has lost the image, which the cache still knows")
	p.shell(p.dir, `ctr="docker exec `+p.namespace+`-control-plane ctr --namespace k8s.io images"
		$ctr remove $($ctr list --quiet | grep `+p.namespace+`)`)
	p.run(0).says("is up to date").prints("check", "two-"+p.namespace)

	t.Log("a cluster that kind does not know")
	p.renameContext("kind-absent-" + p.namespace)
	p.run(3).says("no nodes found for cluster").never("created Job")
}

func TestKindLoadsAnArchive(t *testing.T) {
	p := buildProject(t).asKindCluster()
	p.goProgram()
	p.loadedImageConfig("ko: {main: ./cmd/hello, fromImage: scratch}")
	p.run(0).prints("check", "one  data")
}
