package scaffold

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// workload is an object whose pods keep running.
type workload struct {
	kind, name, namespace string
	pod                   *corev1.PodTemplateSpec
}

func workloadsAmong(all []manifest.Object) []workload {
	var workloads []workload
	for _, object := range all {
		kind, template := object.GetKind(), object.Object
		if kind != "Pod" {
			template, _, _ = unstructured.NestedMap(object.Object, "spec", "template")
		}
		replicas, hasReplicas, _ := unstructured.NestedInt64(object.Object, "spec", "replicas")
		if !manifest.HasPods(kind) || kind == "Job" || template == nil || hasReplicas && replicas == 0 {
			continue
		}
		// The deployment says what is wrong with a template that does not fit its type.
		if pod, err := objects.As[corev1.PodTemplateSpec](&unstructured.Unstructured{Object: template}); err == nil {
			workloads = append(workloads, workload{kind: kind, name: object.GetName(), namespace: object.GetNamespace(), pod: pod})
		}
	}
	return workloads
}

func (w workload) containerOf(imageName string) (container corev1.Container, found bool) {
	for _, each := range w.pod.Spec.Containers {
		if isSameRepository(each.Image, imageName) {
			return each, true
		}
	}
	return corev1.Container{}, false
}

func (w workload) ports() []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, container := range w.pod.Spec.Containers {
		ports = append(ports, container.Ports...)
	}
	return ports
}

func (w workload) listensOn(number int32) bool {
	return slices.ContainsFunc(w.ports(), func(port corev1.ContainerPort) bool { return port.ContainerPort == number })
}

// portNumber is zero for a name that no container has.
func (w workload) portNumber(port intstr.IntOrString) int32 {
	for _, declared := range w.ports() {
		if port.Type == intstr.String && declared.Name == port.StrVal {
			return declared.ContainerPort
		}
	}
	return port.IntVal
}

func (w workload) isBehind(service *corev1.Service) bool {
	selector := service.Spec.Selector
	return len(selector) > 0 && service.Namespace == w.namespace && labels.SelectorFromSet(selector).Matches(labels.Set(w.pod.Labels))
}
