package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

func (c *composer) job(w workload) (*k8sjob.Plan, error) {
	spec := k8sjob.Spec{
		Name: w.name, Namespace: c.namespace, Sidecars: w.Sidecars, Restricted: w.PodSecurity == config.Restricted, NoMesh: w.Mesh == config.MeshOff,
		EachContainer: w.eachContainer, Action: w.action != nil, Images: c.images, Env: c.callersEnv(), Timeout: w.timeout, Keep: c.settings.Keep,
		RunID: c.settings.RunID, Suffix: k8sjob.NewID(), RunTimeout: c.settings.Suite.Timeout,
		Shard: w.shard, Secrets: w.secrets, Files: w.files,
		Outputs: w.outputs, OutputsDir: c.outputsDir, OutputsLimit: c.settings.OutputsLimit, HelperImage: c.settings.HelperImage,
	}
	if w.container != nil {
		spec.Container = w.container.JSON
	}
	if w.Pod != nil {
		spec.Pod = w.Pod.JSON
	}
	if cluster := w.ExecutionMode.KubernetesCluster; cluster != nil {
		spec.Overrides, spec.OverrideType = cluster.Overrides, k8sjob.OverrideType(cluster.OverrideType)
	}
	if err := c.addManifest(&spec, w); err != nil {
		return nil, err
	}
	job, err := k8sjob.Compose(spec)
	if fault, ok := errors.AsType[*k8sjob.SpecError](err); ok {
		return nil, w.Errorf(w.keyOf(fault.Part), "%s: %v", w.name, err)
	} else if err != nil {
		return nil, err
	}
	if c.settings.Namespace != "" && job.Job.Namespace != c.settings.Namespace {
		c.warn(w.name, fmt.Sprintf("the Job names its own namespace, %s, so it does not run in %s", job.Job.Namespace, c.settings.Namespace))
	}
	for _, warning := range job.Warnings {
		c.warn(w.name, warning)
	}
	return job, nil
}

func (c *composer) addManifest(spec *k8sjob.Spec, w workload) error {
	if w.manifest != nil {
		spec.Manifest = w.manifest.Manifest
		return nil
	}
	manifest, err := c.manifests.Of(w.Source, w.Placement)
	if manifest == nil {
		return err
	}
	if len(manifest.Ignored) > 0 {
		c.warn(w.name, fmt.Sprintf("only the Job in %s is created, not %s", manifest.Path, strings.Join(manifest.Ignored, ", ")))
	}
	if spec.Manifest = manifest.Job; w.action != nil {
		// The action's other containers have Jobs of their own, so leaving them out is worth no warning.
		spec.Manifest = manifest.Job.DeepCopy()
		pod := &spec.Manifest.Spec.Template.Spec
		pod.Containers = slices.DeleteFunc(pod.Containers, func(other corev1.Container) bool {
			return other.Name != w.name && slices.ContainsFunc(w.action.Containers, func(sibling config.Partial[corev1.Container]) bool {
				return sibling.Value.Name == other.Name
			})
		})
	}
	return nil
}

func (w workload) keyOf(part k8sjob.Part) string {
	switch part {
	case k8sjob.PartManifest:
		return "executionMode.kubernetesCluster.jobManifestPath"
	case k8sjob.PartOverrides:
		return "executionMode.kubernetesCluster.overrides"
	case k8sjob.PartContainer:
		return w.containerKey
	default:
		return string(part)
	}
}
