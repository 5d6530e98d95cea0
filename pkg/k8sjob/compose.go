package k8sjob

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/source/suggest"
	"github.com/verify/verify/internal/sys/archive"
)

// Compose makes the Job that spec describes. It is pure, and its errors are *SpecError.
func Compose(spec Spec) (*Plan, error) {
	c := &composer{Spec: spec, job: base(spec)}
	container, pod, overrides := step{PartContainer, c.mergeContainer}, step{PartPod, c.mergePod}, step{PartOverrides, c.override}
	services := step{PartServices, c.addServices}
	steps := []step{container, services, pod, overrides}
	if spec.Action {
		steps = []step{overrides, container, services, pod}
	}
	steps = append(steps, step{PartServices, c.nameServices})
	steps = append(steps, step{PartSidecars, c.checkSidecars}, step{c.lastToSetContainers(), c.checkContainers}, step{PartIdentity, c.identify})
	if err := inOrder(steps); err != nil {
		return nil, err
	}
	c.substituteImages()
	c.addArgs()
	c.setEnv()
	c.addSecrets()
	c.addShard()
	c.askToBeSpared()
	deciding := c.deciding()
	if err := inOrder([]step{{PartFiles, c.addFiles}, {PartOutputs, c.addOutputs}}); err != nil {
		return nil, err
	}
	plan := &Plan{Job: c.job, Warnings: c.warnings, deciding: deciding, timeout: spec.Timeout, keep: spec.Keep, configMaps: c.configMaps, secret: c.secret}
	plan.filledUsers, plan.services = c.filledUsers, spec.serviceNames()
	if len(spec.Outputs) > 0 {
		plan.outputs = outputs{dir: spec.OutputsDir, limit: cmp.Or(spec.OutputsLimit, archive.DefaultLimit)}
	}
	return plan, nil
}

type step struct {
	part  Part
	apply func() error
}

func inOrder(steps []step) error {
	for _, step := range steps {
		if err := step.apply(); err != nil {
			return &SpecError{Part: step.part, Err: err}
		}
	}
	return nil
}

type composer struct {
	Spec
	job         *batchv1.Job
	warnings    []string
	configMaps  []*corev1.ConfigMap
	secret      *corev1.Secret
	filledUsers filledUsers
}

func (c *composer) pod() *corev1.PodSpec { return &c.job.Spec.Template.Spec }

func (c *composer) warnf(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

func jobType() metav1.TypeMeta { return metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"} }

func base(spec Spec) *batchv1.Job {
	job := &batchv1.Job{}
	if spec.Manifest != nil {
		job = spec.Manifest.DeepCopy()
	}
	if job.UID != "" {
		// These belonged to the live object that the manifest was exported from.
		job.OwnerReferences, job.Finalizers = nil, nil
	}
	job.TypeMeta = jobType()
	job.Name, job.Namespace = slug(spec.Name, validation.DNS1123LabelMaxLength), cmp.Or(job.Namespace, spec.Namespace)
	return job
}

func (c *composer) lastToSetContainers() Part {
	switch {
	case !c.Action && strings.Contains(strings.ToLower(string(c.Overrides)), "containers"):
		return PartOverrides
	case c.Container == nil && c.Manifest != nil:
		return PartManifest
	}
	return PartContainer
}

// allContainers lists the init containers and then the regular ones.
func allContainers(pod *corev1.PodSpec) []*corev1.Container {
	var all []*corev1.Container
	for _, list := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

func containerNames(pod *corev1.PodSpec) []string {
	var names []string
	for _, container := range allContainers(pod) {
		names = append(names, container.Name)
	}
	return names
}

func (c *composer) decidingContainers() []*corev1.Container {
	var deciding []*corev1.Container
	for i, container := range c.pod().Containers {
		if !slices.Contains(c.Sidecars, container.Name) && container.Name != "istio-proxy" && container.Name != "linkerd-proxy" {
			deciding = append(deciding, &c.pod().Containers[i])
		}
	}
	return deciding
}

func (c *composer) deciding() []string {
	var names []string
	for _, container := range c.decidingContainers() {
		names = append(names, container.Name)
	}
	return names
}

func (c *composer) checkSidecars() error {
	names := containerNames(c.pod())
	for _, sidecar := range c.Sidecars {
		if !slices.Contains(names, sidecar) {
			return fmt.Errorf("sidecar %q is not a container of the Job%s", sidecar, suggest.Hint(sidecar, names))
		}
	}
	return nil
}

func (c *composer) checkContainers() error {
	if len(c.deciding()) == 0 {
		return errors.New("the Job has no container that could decide the verdict; sidecars and mesh proxies do not")
	}
	seen := map[string]bool{}
	for _, container := range allContainers(c.pod()) {
		switch {
		case len(validation.IsDNS1123Label(container.Name)) > 0:
			return fmt.Errorf("container name %q is invalid: Kubernetes takes up to 63 lower-case letters, digits and inner dashes", container.Name)
		case seen[container.Name]:
			return fmt.Errorf("two containers are named %q", container.Name)
		case container.Image == "" && c.lastToSetContainers() == PartOverrides && cmp.Or(c.OverrideType, MergePatch) == MergePatch:
			return fmt.Errorf("container %q has no image after the overrides: a merge patch replaces lists whole; "+
				"set `overrideType: strategic` to merge containers by name", container.Name)
		case container.Image == "":
			return fmt.Errorf("container %q has no image", container.Name)
		}
		seen[container.Name] = true
	}
	return nil
}

func (c *composer) substituteImages() {
	for _, container := range allContainers(c.pod()) {
		container.Image = cmp.Or(image.Lookup(c.Images, container.Image), container.Image)
	}
}
