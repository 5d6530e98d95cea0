package forward

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	kubectlutil "k8s.io/kubectl/pkg/util"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
)

// Target is a port of a resource.
type Target struct {
	Ref objects.Ref
	// Port is a number or a name. If empty, the resource must have just one.
	Port string
	// portName is what a Service calls a Port that is a number.
	portName string
}

// await rides out the gap between a pod and its replacement.
func (t Target) await(ctx context.Context, c objects.Client) (*corev1.Pod, int32, error) {
	for began := time.Now(); ; {
		pod, port, err := t.find(ctx, c)
		if err != nil || pod != nil {
			return pod, port, err
		}
		if time.Since(began) > c.Retry("").Limit() || !kube.Sleep(ctx, objects.PollPause(began)) {
			return nil, 0, fmt.Errorf("%s has no ready pod", t.Ref)
		}
	}
}

// find returns the newest ready pod and its port. The pod is nil if none is ready.
func (t Target) find(ctx context.Context, c objects.Client) (*corev1.Pod, int32, error) {
	found, err := c.Find(ctx, t.Ref)
	if err != nil {
		return nil, 0, err
	}
	var pods []*corev1.Pod
	wanted := intstr.Parse(t.Port)
	for _, object := range found {
		selected, err := c.Selected(ctx, t.Ref.One(object), object)
		if err != nil {
			return nil, 0, err
		}
		pods = append(pods, selected...)
		if !t.Ref.Is("", "Service") {
			continue
		}
		service, err := objects.As[corev1.Service](object)
		if err != nil {
			return nil, 0, err
		}
		wanted, err = t.targetPort(service)
		if err != nil {
			return nil, 0, err
		}
	}
	pod := newestReady(pods)
	if pod == nil {
		return nil, 0, nil
	}
	port, err := t.containerPort(pod, wanted)
	if err != nil {
		return nil, 0, err
	}
	return pod, port, nil
}

func newestReady(pods []*corev1.Pod) (newest *corev1.Pod) {
	for _, pod := range pods {
		if ready.IsReady(pod) && (newest == nil || newest.CreationTimestamp.Before(&pod.CreationTimestamp)) {
			newest = pod
		}
	}
	return newest
}

// targetPort is where the Service sends the target's port. kubectl's own lookup would ignore it for a headless Service.
func (t Target) targetPort(service *corev1.Service) (intstr.IntOrString, error) {
	ports := service.Spec.Ports
	if t.Port == "" && len(ports) == 1 {
		return ports[0].TargetPort, nil
	}
	for _, port := range ports {
		if t.Port != "" && (t.Port == port.Name || t.Port == fmt.Sprint(port.Port)) {
			return port.TargetPort, nil
		}
	}
	return intstr.IntOrString{}, t.noSuchPort()
}

// containerPort gives a port's number. A number need not be declared, and an empty name means the pod's only port.
func (t Target) containerPort(pod *corev1.Pod, wanted intstr.IntOrString) (int32, error) {
	if wanted.Type == intstr.Int {
		return wanted.IntVal, nil
	}
	if wanted.StrVal != "" {
		port, err := kubectlutil.LookupContainerPortNumberByName(*pod, wanted.StrVal)
		if err != nil {
			return 0, t.noSuchPort()
		}
		return port, nil
	}
	var ports []corev1.ContainerPort
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		ports = append(ports, container.Ports...)
	}
	if len(ports) != 1 {
		return 0, t.noSuchPort()
	}
	return ports[0].ContainerPort, nil
}

func (t Target) noSuchPort() error {
	if t.Port == "" {
		return fmt.Errorf("%s does not have exactly one port; name one with `port`", t.Ref)
	}
	return fmt.Errorf("%s has no port %s", t.Ref, t.Port)
}
