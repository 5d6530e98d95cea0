package config

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Service is a container that runs beside a test, such as its database. Its image and its env values may hold templates.
type Service struct {
	corev1.Container
	Port int32 `json:"port" doc:"The port that it listens on. The test starts once that is open, or once its readinessProbe passes."`
}

// ServiceContainers lists the test's services in the order in which they start, which is as they are written.
// Each has its key for a name, and a readinessProbe.
func (t Test) ServiceContainers() []corev1.Container {
	var containers []corev1.Container
	for _, name := range t.serviceNames() {
		service := t.Services[name]
		container := *service.DeepCopy()
		container.Name = name
		onPort := &corev1.Probe{}
		onPort.TCPSocket = &corev1.TCPSocketAction{}
		onPort.TCPSocket.Port.IntVal = service.Port
		container.ReadinessProbe = cmp.Or(container.ReadinessProbe, onPort)
		containers = append(containers, container)
	}
	return containers
}

func (t Test) serviceNames() []string {
	var names []string
	for _, written := range t.node.Get("services").Entries() {
		// null removes a service of the defaults.
		if _, isThere := t.Services[written.Key]; isThere && !written.Value.Absent() {
			names = append(names, written.Key)
		}
	}
	return names
}

func (l *loader) checkServices(test Test) {
	var ports []int32
	for _, name := range test.serviceNames() {
		service := test.Services[name]
		refuse := func(format string, args ...any) { l.Problems.Add(test.Errorf("services."+name, format, args...)) }
		switch {
		case len(validation.IsDNS1123Label(name)) > 0:
			refuse("%q cannot be a host's name: use up to 63 lower-case letters, digits and inner dashes", name)
		case service.Name != "" && service.Name != name:
			refuse("a service is named by its key, and so cannot also be named %q", service.Name)
		case service.Image == "":
			refuse("service %s needs an image", name)
		case service.Port == 0 && service.ReadinessProbe == nil:
			refuse("service %s needs a port or a readinessProbe, to tell when it is ready", name)
		case service.Port != 0 && len(validation.IsValidPortNum(int(service.Port))) > 0:
			refuse("%d is not a port", service.Port)
		case service.Port != 0 && slices.Contains(ports, service.Port):
			refuse("two services listen on port %d, which they cannot do in one pod", service.Port)
		}
		ports = append(ports, service.Port)
	}
}
