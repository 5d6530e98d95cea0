package rollout

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/image"
)

// CheckImage refuses a reference that any version of the image would fit.
func CheckImage(reference string) error {
	_, version, err := image.Split(reference)
	if err == nil && version == "" {
		return fmt.Errorf("%s is no artifact, and names no tag or digest to wait for", reference)
	}
	return err
}

// reference is an image's, taken apart. Its repository is spelt in full.
type reference struct{ text, repository, tag, digest string }

func parseImage(text string) reference {
	repository, tag, digest := image.Parts(text)
	return reference{text: text, repository: repository, tag: tag, digest: digest}
}

// isNamedBy compares digests if one is wanted, and otherwise tags.
func (wanted reference) isNamedBy(written reference) bool {
	if wanted.digest != "" {
		return written.digest == wanted.digest
	}
	return written.tag == wanted.tag
}

func containersOf(spec *corev1.PodSpec) []corev1.Container {
	if spec == nil {
		return nil
	}
	return slices.Concat(spec.InitContainers, spec.Containers)
}

// otherInTemplates is nil if the rollout of the wanted image has begun wherever a version of it runs.
func (wanted reference) otherInTemplates(target objects.Ref, workloads []workload) *waiting {
	isUsed := false
	var others []string
	for _, w := range workloads {
		for _, spec := range w.specs() {
			for _, container := range containersOf(spec) {
				written := parseImage(container.Image)
				isVersion := written.repository == wanted.repository
				if isVersion && !wanted.isIn(w, container) {
					return notYet(w.ref, fmt.Sprintf("wanted image %s, got %s", wanted.text, container.Image))
				}
				isUsed, others = isUsed || isVersion, append(others, container.Image)
			}
		}
	}
	if isUsed {
		return nil
	}
	slices.Sort(others)
	return notYet(target, fmt.Sprintf("wanted image %s, got only [%s]", wanted.text, strings.Join(slices.Compact(others), ", ")))
}

// specs are the template, or else the pods' own.
func (w workload) specs() []*corev1.PodSpec {
	if w.template != nil {
		return []*corev1.PodSpec{w.template}
	}
	var specs []*corev1.PodSpec
	for _, pod := range w.pods {
		specs = append(specs, &pod.Spec)
	}
	return specs
}

// isIn takes a tag for the wanted digest if it is the wanted tag, or if a pod has found that digest behind it.
func (wanted reference) isIn(w workload, container corev1.Container) bool {
	written := parseImage(container.Image)
	if wanted.digest == "" || written.digest != "" {
		return wanted.isNamedBy(written)
	}
	return written.tag == wanted.tag || slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return wanted.runsIn(pod, container) })
}

// runsIn goes by the pod's spec where that decides, and otherwise by the runtime's account.
func (wanted reference) runsIn(pod *corev1.Pod, container corev1.Container) bool {
	written := parseImage(container.Image)
	if wanted.digest == "" || written.digest != "" {
		return wanted.isNamedBy(written)
	}
	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	return slices.ContainsFunc(statuses, func(s corev1.ContainerStatus) bool {
		return s.Name == container.Name && strings.HasSuffix(s.ImageID, "@"+wanted.digest)
	})
}

// otherInPods is nil if a pod runs the wanted image, and none runs another version of it.
func (wanted reference) otherInPods(target objects.Ref, workloads []workload) *waiting {
	isRun := false
	for _, w := range workloads {
		for _, pod := range w.pods {
			for _, container := range containersOf(&pod.Spec) {
				if !wanted.isMeantFor(w, container) {
					continue
				}
				if !wanted.runsIn(pod, container) {
					return notYet(w.ref, fmt.Sprintf("wanted image %s, but pod %s runs another: %s", wanted.text, pod.Name, container.Image))
				}
				isRun = true
			}
		}
	}
	if !isRun {
		return notYet(target, "no pod runs "+wanted.text)
	}
	return nil
}

// isMeantFor also goes by the template, since admission may have moved a pod's image to a mirror.
func (wanted reference) isMeantFor(w workload, container corev1.Container) bool {
	isVersion := func(c corev1.Container) bool {
		return c.Name == container.Name && parseImage(c.Image).repository == wanted.repository
	}
	return isVersion(container) || slices.ContainsFunc(containersOf(w.template), isVersion)
}
