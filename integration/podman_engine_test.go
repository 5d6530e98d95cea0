//go:build integration

package integration

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/verify/verify/internal/sys/shell"
)

// withPodman replaces Docker with a Podman of the project's own, which starts with no images.
// As with the package podman-docker, `docker` is Podman, and DOCKER_HOST is its service. It goes after withBuildTools.
func (p *project) withPodman() *project {
	p.takeTurnWithPodman()
	// TempDir would be too long for a socket's path.
	home := must(os.MkdirTemp("", "podman-"))
	p.Cleanup(func() { p.check(os.RemoveAll(home)) })
	p.configurePodman(home)

	socket := filepath.Join(home, "podman.sock")
	service := exec.Command(filepath.Join(p.dir, "bin/podman"), "system", "service", "--time=0", "unix://"+socket)
	var log output
	service.Stdout, service.Stderr = &log, &log
	p.check(service.Start())
	p.Cleanup(func() {
		_ = service.Process.Kill()
		_ = service.Wait() // it was killed
		p.podman("rm", "--all", "--force", "--time=0")
		if p.Failed() {
			p.Logf("Podman's service:\n%s", log.String())
		}
	})
	p.await("Podman's socket", func() bool {
		connection, err := net.Dial("unix", socket)
		return err == nil && connection.Close() == nil
	})
	p.env = append(p.env, "DOCKER_HOST=unix://"+socket)
	return p
}

// takeTurnWithPodman waits for other tests' Podmans to end, since each would name its first bridge podman1.
func (p *project) takeTurnWithPodman() {
	lock := must(os.Create(filepath.Join(p.needsLocalNode(), "podman.lock")))
	p.Cleanup(func() { _ = lock.Close() })
	p.check(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
}

// configurePodman keeps Podman's state in home, off the node's firewall, and away from all registries but ours.
func (p *project) configurePodman(home string) {
	installed := filepath.Join(os.Getenv("VERIFY_TEST_TOOLS"), "podman")
	for name, text := range map[string]string{
		"containers.conf": fmt.Sprintf(`
			[containers]
			# Without CAP_SYS_RESOURCE, Podman may not raise the limits as it does by default.
			default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
			log_driver = "k8s-file"
			[network]
			network_backend = "netavark"
			network_config_dir = "%[1]s/networks"
			firewall_driver = "none"
			[engine]
			cgroup_manager = "cgroupfs"
			events_logger = "file"
			lock_type = "file"
			tmp_dir = "%[1]s/tmp"
			runtime = "runc"
			runtimes = {runc = ["%[2]s/bin/runc"]}
			conmon_path = ["%[2]s/bin/conmon"]
			helper_binaries_dir = ["%[2]s/lib/podman", "%[2]s/libexec/podman", "%[2]s/bin"]`, home, installed),
		"storage.conf": fmt.Sprintf(`
			[storage]
			driver = "vfs"
			graphroot = "%[1]s/storage"
			runroot = "%[1]s/run"`, home),
	} {
		p.check(os.WriteFile(filepath.Join(home, name), []byte(p.text(text)), 0o644))
	}
	// The packaged Podman ignores CONTAINERS_REGISTRIES_CONF, and reads this.
	p.write(".config/containers/registries.conf", `
		unqualified-search-registries = ["docker.io"]
		registry = [
		  {prefix = "docker.io", location = "localhost:5000", insecure = true},
		  {location = "localhost:5000", insecure = true},
		]`)
	p.write(".config/containers/policy.json", `{"default": [{"type": "insecureAcceptAnything"}]}`)
	command := shell.Join(
		"env", "--unset=XDG_CONFIG_HOME", "HOME="+p.dir, "PODMAN_IGNORE_CGROUPSV1_WARNING=1",
		"CONTAINERS_CONF="+home+"/containers.conf",
		"CONTAINERS_STORAGE_CONF="+home+"/storage.conf",
		installed+"/bin/podman",
	)
	for _, name := range []string{"podman", "docker"} {
		p.executable("bin/"+name, "exec "+command+` "$@"`)
	}
}

func (p *project) podman(args ...string) string {
	p.Helper()
	out, err := exec.Command(filepath.Join(p.dir, "bin/podman"), args...).CombinedOutput()
	if err != nil {
		p.Fatalf("podman %v: %v\n%s", args, err, out)
	}
	return string(out)
}
