package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/sys/tool"
)

// Destination says where an image has to be available.
type Destination struct {
	// KubeContext is that of the cluster that will run it, or empty if none will.
	KubeContext string
	// LocalCluster, unless nil, says whether that cluster does without a registry.
	LocalCluster *bool
	// Docker says that a test runs it in the Docker engine.
	Docker bool
}

// loader is the command that copies an image into the cluster, from the engine or
// from an archive. It is nil for a cluster that has no such command.
func (d Destination) loader(image string, archive bool) []string {
	if cluster, is := strings.CutPrefix(d.KubeContext, "kind-"); is {
		return []string{"kind", "load", map[bool]string{true: "image-archive", false: "docker-image"}[archive], image, "--name", cluster}
	}
	if cluster, is := strings.CutPrefix(d.KubeContext, "k3d-"); is {
		return []string{"k3d", "image", "import", image, "--cluster", cluster}
	}
	if d.KubeContext == "minikube" {
		return []string{"minikube", "image", "load", image, "--profile", d.KubeContext}
	}
	return nil
}

func (d Destination) needsPush() bool {
	switch {
	case d.KubeContext == "":
		return false
	case d.LocalCluster != nil:
		return !*d.LocalCluster
	}
	// These share the Docker engine's images.
	return d.loader("", false) == nil && !slices.Contains([]string{"docker-desktop", "docker-for-desktop"}, d.KubeContext)
}

// load takes an image that was not pushed to where it is needed.
func (j *job) load(ctx context.Context, id string) error {
	source, archive := j.pinned(id), j.Ko != nil
	if archive {
		source = j.archivePath(id)
	}
	loader, run := j.Destination.loader(source, archive), tool.Runner{Sink: j.sink}
	if archive && (loader == nil || j.Destination.Docker) {
		if _, err := run.Output(ctx, "docker", "load", "--input", source); err != nil {
			return fmt.Errorf("cannot load the image into Docker (--push would need no Docker): %w", err)
		}
	}
	if loader == nil {
		return nil
	}
	return run.Run(ctx, loader...)
}

// archivePath is where an image without an engine or a registry is kept.
func (j *job) archivePath(id string) string {
	dir, err := cacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	h := newHasher()
	h.text(j.repository, j.dir)
	return filepath.Join(dir, h.sum()[:16]+"-"+strings.TrimPrefix(id, "sha256:")+".tar")
}
