package daemon

import (
	"os"
	"path"
)

// podmanHost is Podman's socket on a machine that has that one and not Docker's, and otherwise empty.
func podmanHost(runtimeDir string, exists func(path string) bool) string {
	if exists("/var/run/docker.sock") {
		return ""
	}
	// A user's own Podman has other images than root's.
	folders := []string{"/run"}
	if runtimeDir != "" {
		folders = []string{runtimeDir, "/run"}
	}
	for _, folder := range folders {
		if socket := path.Join(folder, "podman", "podman.sock"); exists(socket) {
			return "unix://" + socket
		}
	}
	return ""
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
