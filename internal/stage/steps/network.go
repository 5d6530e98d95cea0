package steps

import (
	"cmp"
	"context"
	"fmt"
	"net"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/forward"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/ready"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/result"
)

func (t Taker) expose(ctx context.Context, step config.ExposeStep) error {
	r, err := t.resolve(ctx, config.Target{Resource: step.Resource, Namespace: step.Namespace})
	if err != nil {
		return err
	}
	if !r.IsWorkload() && !r.Is("", "Service") {
		return fmt.Errorf("%s has no pods to expose", r)
	}
	found, err := t.Require(ctx, r)
	if err != nil {
		return err
	}
	selector, err := objects.SelectorOf(r, found[0])
	if err != nil || selector == nil || len(selector.MatchExpressions) > 0 {
		return cmp.Or(err, fmt.Errorf("%s has no plain labels for a Service to select by", r))
	}
	ports, err := portsOf(r, found[0])
	if err != nil {
		return err
	}
	ports = choosePorts(ports, step)
	if len(ports) == 0 {
		return fmt.Errorf("%s declares no port; give one with `port`", r)
	}
	meta := metav1.ObjectMeta{Name: cmp.Or(step.Name, r.Name), Namespace: r.Namespace}
	return t.createTyped(ctx, service(meta, corev1.ServiceSpec{Type: corev1.ServiceType(step.Type), Selector: selector.MatchLabels, Ports: ports}))
}

// withPorts is the part that Services, pods and workloads have of their ports.
type withPorts struct {
	Spec struct {
		Ports      []corev1.ServicePort   `json:"ports"`
		Containers []corev1.Container     `json:"containers"`
		Template   corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
}

func portsOf(r objects.Ref, object manifest.Object) (ports []corev1.ServicePort, err error) {
	source, err := objects.As[withPorts](object)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r, err)
	}
	for _, p := range source.Spec.Ports {
		ports = append(ports, corev1.ServicePort{Name: p.Name, Port: p.Port, TargetPort: p.TargetPort, Protocol: p.Protocol})
	}
	for _, container := range append(source.Spec.Containers, source.Spec.Template.Spec.Containers...) {
		for _, p := range container.Ports {
			ports = append(ports, corev1.ServicePort{Name: p.Name, Port: p.ContainerPort, TargetPort: intstr.FromInt32(p.ContainerPort), Protocol: p.Protocol})
		}
	}
	return ports, nil
}

func choosePorts(ports []corev1.ServicePort, step config.ExposeStep) []corev1.ServicePort {
	if step.Port != 0 {
		chosen := corev1.ServicePort{}
		for _, p := range ports {
			if len(ports) == 1 || p.Port == step.Port {
				chosen = p
			}
		}
		chosen.Port = step.Port
		ports = []corev1.ServicePort{chosen}
	}
	for i := range ports {
		if step.TargetPort != "" {
			ports[i].TargetPort = intstr.Parse(step.TargetPort)
		}
		ports[i].Protocol = cmp.Or(corev1.Protocol(step.Protocol), ports[i].Protocol)
		if len(ports) > 1 {
			ports[i].Name = cmp.Or(ports[i].Name, fmt.Sprint("port-", i+1))
		}
	}
	return ports
}

func (t Taker) forward(ctx context.Context, step config.ForwardStep) (address string, err error) {
	r, err := t.resolve(ctx, step.Target)
	if err != nil {
		return "", err
	}
	if !r.IsWorkload() && !r.Is("", "Service") {
		return "", fmt.Errorf("%s has no pods to forward to", r)
	}
	t.Track(r)
	// Of the pods that a selector picks, one that is ready is enough.
	if r.Name != "" {
		if err := t.await(ctx, ready.Options{Direct: true}, r); err != nil {
			return "", err
		}
	}
	listener, err := t.listen(ctx, step)
	if err != nil {
		return "", fmt.Errorf("cannot forward to %s: %w", r, err)
	}
	target := forward.Target{Ref: r, Port: step.Port}
	forwarder, err := forward.Start(ctx, t.Client, target, listener)
	if err != nil {
		return "", err
	}
	address = listener.Addr().String()
	t.Sink.Progressf("forwarding %s to %s", address, r)
	forget := t.Forwards.NoteOwn(target)
	t.Ledger.Add(owner.Entry{
		Key:             owner.Key{Kind: "port-forward", Name: address},
		Resource:        result.Resource{Kind: "port-forward", Name: address},
		EndsWithProcess: true,
		Remove: func(context.Context) error {
			forwarder.Close()
			forget()
			return nil
		},
	})
	return address, nil
}

func (t Taker) listen(ctx context.Context, step config.ForwardStep) (net.Listener, error) {
	address := cmp.Or(step.Address, forward.Loopback)
	listener, err := forward.Listen(ctx, address, step.LocalPort)
	if err == nil || !t.MayMovePort {
		return listener, err
	}
	listener, otherErr := forward.ListenNear(ctx, address, step.LocalPort)
	if otherErr != nil {
		return nil, err
	}
	t.Sink.Warnf("%s takes the place of port %d: %v", listener.Addr(), step.LocalPort, err)
	return listener, nil
}
