package forward

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// debugAnnotation says, for each container of a pod, which ports its debuggers listen on.
const debugAnnotation = "debug.cloud.google.com/config"

// Modes say which ports to forward. The zero value is none.
type Modes struct {
	// User is the config's portForward entries.
	User bool
	// Services is every port of the application's Services, and Pods every containerPort of its workloads.
	Services, Pods bool
	// Debug is the containerPorts that a pod's debug annotation names.
	Debug bool
}

// ParseModes reads the value of Skaffold's --port-forward.
func ParseModes(text string) (Modes, error) {
	if isOn, err := strconv.ParseBool(text); err == nil {
		return Modes{User: isOn, Services: isOn}, nil
	}
	if text == "off" {
		return Modes{}, nil
	}
	var modes Modes
	known := map[string]*bool{"user": &modes.User, "services": &modes.Services, "pods": &modes.Pods, "debug": &modes.Debug}
	for word := range strings.SplitSeq(text, ",") {
		if known[word] == nil {
			return Modes{}, errors.New("give off alone, or a list of user, services, pods and debug")
		}
		*known[word] = true
	}
	return modes, nil
}

// FindsPorts reports whether the application has to be searched for ports.
func (m Modes) FindsPorts() bool { return m.Services || m.Pods || m.Debug }

// covers reports whether objects of that kind may have ports to forward.
func (m Modes) covers(r objects.Ref) bool {
	return m.Services && r.Is("", "Service") || (m.Pods || m.Debug) && r.IsWorkload()
}

// targetsIn lists the ports of an object that m covers. Only TCP can be forwarded.
func (m Modes) targetsIn(r objects.Ref, object manifest.Object) ([]Target, error) {
	if r.Is("", "Service") {
		return serviceTargets(r, object)
	}
	template, err := podTemplateOf(r, object)
	if err != nil {
		return nil, err
	}
	var targets []Target
	for _, container := range template.Spec.Containers {
		debugPorts := debugPortsOf(template, container.Name)
		for _, port := range container.Ports {
			if isTCP(port.Protocol) && (m.Pods || slices.Contains(debugPorts, port.ContainerPort)) {
				targets = append(targets, Target{Ref: r, Port: fmt.Sprint(port.ContainerPort)})
			}
		}
	}
	return targets, nil
}

func serviceTargets(r objects.Ref, object manifest.Object) ([]Target, error) {
	service, err := objects.As[corev1.Service](object)
	// A Service without a selector leads to no pod.
	if err != nil || len(service.Spec.Selector) == 0 {
		return nil, err
	}
	var targets []Target
	for _, port := range service.Spec.Ports {
		if isTCP(port.Protocol) {
			targets = append(targets, Target{Ref: r, Port: fmt.Sprint(port.Port), portName: port.Name})
		}
	}
	return targets, nil
}

func isTCP(protocol corev1.Protocol) bool { return protocol == "" || protocol == corev1.ProtocolTCP }

// workload is what the kinds that run pods have in common.
type workload struct {
	Spec struct {
		Template corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
}

func podTemplateOf(r objects.Ref, object manifest.Object) (*corev1.PodTemplateSpec, error) {
	if r.Is("", "Pod") {
		return objects.As[corev1.PodTemplateSpec](object)
	}
	typed, err := objects.As[workload](object)
	return &typed.Spec.Template, err
}

func debugPortsOf(template *corev1.PodTemplateSpec, container string) []int32 {
	var debuggers map[string]struct {
		Ports map[string]int32 `json:"ports"`
	}
	_ = json.Unmarshal([]byte(template.Annotations[debugAnnotation]), &debuggers) // without it, there are none
	return slices.Collect(maps.Values(debuggers[container].Ports))
}
