package forward

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/ready"
)

// Target is a port of a resource.
type Target struct {
	Ref objects.Ref
	// Port is a number or a name. If empty, the resource must have just one.
	Port string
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

// find returns the newest ready pod, or nil.
func (t Target) find(ctx context.Context, c objects.Client) (newest *corev1.Pod, port int32, err error) {
	found, err := c.Find(ctx, t.Ref)
	if err != nil {
		return nil, 0, err
	}
	wanted := intstr.Parse(t.Port)
	for _, object := range found {
		pods, err := c.Selected(ctx, t.Ref.One(object), object)
		if err != nil {
			return nil, 0, err
		}
		for _, pod := range pods {
			if ready.IsReady(pod) && (newest == nil || newest.CreationTimestamp.Before(&pod.CreationTimestamp)) {
				newest = pod
			}
		}
		if t.Ref.Is("", "Service") {
			service, err := objects.As[corev1.Service](object)
			if err != nil {
				return nil, 0, err
			}
			at := pick(service.Spec.Ports, t.Port, func(p corev1.ServicePort) (string, int32) { return p.Name, p.Port })
			if at < 0 {
				return nil, 0, t.noSuchPort()
			}
			wanted = service.Spec.Ports[at].TargetPort
		}
	}
	if newest == nil || wanted.Type == intstr.Int {
		return newest, wanted.IntVal, nil
	}
	var ports []corev1.ContainerPort
	for _, container := range slices.Concat(newest.Spec.InitContainers, newest.Spec.Containers) {
		ports = append(ports, container.Ports...)
	}
	at := pick(ports, wanted.StrVal, func(p corev1.ContainerPort) (string, int32) { return p.Name, p.ContainerPort })
	if at < 0 {
		return nil, 0, t.noSuchPort()
	}
	return newest, ports[at].ContainerPort, nil
}

func pick[P any](ports []P, wanted string, describe func(P) (name string, number int32)) int {
	return slices.IndexFunc(ports, func(p P) bool {
		name, number := describe(p)
		return wanted == "" && len(ports) == 1 || wanted != "" && (wanted == name || wanted == fmt.Sprint(number))
	})
}

func (t Target) noSuchPort() error {
	if t.Port == "" {
		return fmt.Errorf("%s does not have exactly one port; name one with `port`", t.Ref)
	}
	return fmt.Errorf("%s has no port %s", t.Ref, t.Port)
}
