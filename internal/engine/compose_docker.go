package engine

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/executor/docker/daemon"
)

func (c *composer) dockerContainer(w workload) (*daemon.Spec, error) {
	container, err := c.containerForDocker(&w)
	if err != nil {
		return nil, err
	}
	mode := w.ExecutionMode.Local
	built := slices.Contains(slices.Collect(maps.Values(c.images)), container.Image)
	if container.ImagePullPolicy == "" && !built && (mode == nil || !mode.UseLocalImages) && w.ExecutionMode.KubernetesCluster == nil {
		container.ImagePullPolicy = corev1.PullAlways
	}
	ignored, err := daemon.Check(container)
	if err != nil {
		return nil, w.Errorf(w.containerKey, "%s: %v", w.name, err)
	}
	if len(ignored) > 0 {
		c.warn(w.name, "in Docker, the container's "+strings.Join(ignored, ", ")+" has no effect")
	}
	container.Env = withEnv(container.Env, w.env())
	if s := container.SecurityContext; s != nil && ptr.Deref(s.ReadOnlyRootFilesystem, false) && len(w.files)+len(w.outputs) > 0 {
		s.ReadOnlyRootFilesystem = nil
		c.warn(w.name, "in Docker, readOnlyRootFilesystem has no effect together with files or outputs")
	}
	spec := &daemon.Spec{
		Test: w.name, Label: w.name, Container: container, Timeout: w.timeout, Keep: c.settings.Keep,
		Files: w.files, Outputs: w.outputs, OutputsDir: c.outputsDir, OutputsLimit: c.settings.OutputsLimit,
	}
	spec.Mounts, err = mountsOf(w)
	for _, shipment := range w.files {
		for _, file := range shipment.Files {
			if target := path.Join(shipment.Target, file.Path); spec.IsMounted(target) {
				return nil, w.Errorf("files", "%s: %s lies in a mount, and so would be written to this machine", w.name, target)
			}
		}
	}
	return spec, err
}

func withEnv(env, over []corev1.EnvVar) []corev1.EnvVar {
	for _, variable := range over {
		env = append(slices.DeleteFunc(env, func(own corev1.EnvVar) bool { return own.Name == variable.Name }), variable)
	}
	return env
}

func (c *composer) containerForDocker(w *workload) (corev1.Container, error) {
	if w.ExecutionMode.KubernetesCluster != nil {
		return c.movedToDocker(w)
	}
	if len(w.Sidecars) > 0 {
		return corev1.Container{}, w.Errorf("sidecars", "%s: sidecars need `executionMode: {kubernetesCluster: {}}`", w.name)
	}
	if w.Pod != nil {
		c.warn(w.name, "in Docker, `pod` has no effect")
	}
	container := *w.container.Value.DeepCopy()
	container.Name, container.Image = cmp.Or(container.Name, w.name), cmp.Or(c.images[container.Image], container.Image)
	container.Env = withEnv(container.Env, c.callersEnv())
	return container, nil
}

func mountsOf(w workload) ([]daemon.Mount, error) {
	if w.ExecutionMode.Local == nil {
		return nil, nil
	}
	var mounts []daemon.Mount
	for i, m := range w.ExecutionMode.Local.Mounts {
		key := fmt.Sprint("executionMode.local.mounts.", i)
		source, err := filepath.Abs(w.Beside(key, m.Source))
		if err == nil {
			_, err = os.Stat(source)
		}
		if err != nil || m.Source == "" {
			return nil, w.Errorf(key, "there is nothing to mount at %q", m.Source)
		}
		if !path.IsAbs(m.Target) {
			return nil, w.Errorf(key, "the mount's target must be an absolute path, not %q", m.Target)
		}
		mounts = append(mounts, daemon.Mount{Source: source, Target: m.Target, ReadOnly: m.ReadOnly})
	}
	return mounts, nil
}
