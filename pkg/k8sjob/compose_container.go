package k8sjob

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

func (c *composer) mergeContainer() error {
	if c.Container == nil {
		return nil
	}
	stanza, err := decodeStrictly[corev1.Container](c.Container)
	if err != nil {
		return fmt.Errorf("container: %w", err)
	}
	if c.EachContainer {
		for _, name := range c.deciding() {
			if err := c.mergeInto(name, stanza); err != nil {
				return err
			}
		}
		return nil
	}
	name := cmp.Or(stanza.Name, c.impliedContainerName())
	c.pod().Containers = c.dropOthers(c.pod().Containers, name)
	return c.mergeInto(name, stanza)
}

func (c *composer) mergeInto(name string, stanza *corev1.Container) error {
	pod := c.pod()
	at := slices.IndexFunc(pod.Containers, func(other corev1.Container) bool { return other.Name == name })
	if at < 0 {
		at, pod.Containers = len(pod.Containers), append(pod.Containers, corev1.Container{Name: name})
	}
	inherited := pod.Containers[at]
	merged, err := patch(&inherited, c.Container, jsonpatch.MergePatch)
	if err != nil {
		return fmt.Errorf("container: %w", err)
	}
	merged.Name = name
	if len(stanza.Command) > 0 && stanza.Args == nil {
		merged.Args = nil
	}
	if len(stanza.Env) > 0 {
		merged.Env = mergeEnv(inherited.Env, stanza.Env)
	}
	pod.Containers[at] = *merged
	return nil
}

// impliedContainerName is that of the manifest's one candidate, or else made from the test's name.
func (c *composer) impliedContainerName() string {
	if candidates := c.deciding(); len(candidates) == 1 {
		return candidates[0]
	}
	return slug(c.Name, validation.DNS1123LabelMaxLength)
}

func (c *composer) dropOthers(containers []corev1.Container, name string) []corev1.Container {
	var dropped []string
	containers = slices.DeleteFunc(containers, func(other corev1.Container) bool {
		drop := other.Name != name && !slices.Contains(c.Sidecars, other.Name)
		if drop {
			dropped = append(dropped, other.Name)
		}
		return drop
	})
	if len(dropped) > 0 {
		c.warnf("dropped from the manifest: container %s; only %q and those listed under `sidecars` run", strings.Join(dropped, ", "), name)
	}
	return containers
}
