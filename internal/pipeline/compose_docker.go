package pipeline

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

	"github.com/verify/verify/internal/local"
)

func (c *composer) dockerContainer(w workload) (*local.Spec, error) {
	container, err := c.containerForDocker(&w)
	if err != nil {
		return nil, err
	}
	mode := w.ExecutionMode.Local
	built := slices.Contains(slices.Collect(maps.Values(c.images)), container.Image)
	if container.ImagePullPolicy == "" && !built && (mode == nil || !mode.UseLocalImages) && w.ExecutionMode.KubernetesCluster == nil {
		container.ImagePullPolicy = corev1.PullAlways
	}
	ignored, err := local.Check(container)
	if err != nil {
		return nil, w.Errorf(w.containerKey, "%s: %v", w.name, err)
	}
	if len(ignored) > 0 {
		c.warn(w.name, "in Docker, the container's "+strings.Join(ignored, ", ")+" has no effect")
	}
	mounts, err := mountsOf(w)
	return &local.Spec{Test: w.name, Label: w.name, Container: container, Mounts: mounts, Timeout: w.timeout, Keep: c.settings.Keep}, err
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
	for _, variable := range c.callersEnv() {
		container.Env = append(slices.DeleteFunc(container.Env, func(own corev1.EnvVar) bool { return own.Name == variable.Name }), variable)
	}
	return container, nil
}

func mountsOf(w workload) ([]local.Mount, error) {
	if w.ExecutionMode.Local == nil {
		return nil, nil
	}
	var mounts []local.Mount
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
		mounts = append(mounts, local.Mount{Source: source, Target: m.Target, ReadOnly: m.ReadOnly})
	}
	return mounts, nil
}
