package live

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// probesOf are the container's startup and readiness probes, as the helper makes them.
// It speaks neither TLS nor gRPC, so for those it waits only until the port is open.
func probesOf(pod *corev1.Pod, container corev1.Container) []wire.Probe {
	var probes []wire.Probe
	for _, written := range []*corev1.Probe{container.StartupProbe, container.ReadinessProbe} {
		if written == nil {
			continue
		}
		address := func(host string, port intstr.IntOrString) string {
			return net.JoinHostPort(cmp.Or(host, pod.Status.PodIP, "127.0.0.1"), portNumber(container, port))
		}
		probe := wire.Probe{Timeout: time.Duration(max(written.TimeoutSeconds, 1)) * time.Second}
		if written == container.StartupProbe {
			probe.Limit = earliestKill(written)
		}
		switch {
		case written.Exec != nil:
			probe.Command = withEnv(written.Exec.Command, container.Env)
		case written.TCPSocket != nil:
			probe.Address = address(written.TCPSocket.Host, written.TCPSocket.Port)
		case written.GRPC != nil:
			probe.Address = address("", intstr.FromInt32(written.GRPC.Port))
		case written.HTTPGet != nil:
			probe.Address = address(written.HTTPGet.Host, written.HTTPGet.Port)
			if written.HTTPGet.Scheme != corev1.URISchemeHTTPS {
				probe.Request = requestOf(written.HTTPGet, probe.Address)
			}
		}
		probes = append(probes, probe)
	}
	return probes
}

// earliestKill takes the kubelet to make its first try at once.
func earliestKill(startup *corev1.Probe) time.Duration {
	seconds := startup.InitialDelaySeconds + (startup.FailureThreshold-1)*startup.PeriodSeconds
	return time.Duration(max(seconds, 1)) * time.Second
}

// neighbourProbes are those of the pod's other containers that can be made from this one. A proxy's may well ask the application.
func neighbourProbes(pod *corev1.Pod, own string) []wire.Probe {
	var probes []wire.Probe
	// Of the init containers, only sidecars can have probes.
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if container.Name != own && container.ReadinessProbe != nil && container.ReadinessProbe.Exec == nil {
			container.StartupProbe = nil
			probes = append(probes, probesOf(pod, container)...)
		}
	}
	return probes
}

func portNumber(container corev1.Container, port intstr.IntOrString) string {
	for _, declared := range container.Ports {
		if port.Type == intstr.String && declared.Name == port.StrVal {
			return strconv.Itoa(int(declared.ContainerPort))
		}
	}
	return port.String()
}

// withEnv fills in $(NAME) as the kubelet does for a probe, which is with the container's plain values.
func withEnv(command []string, env []corev1.EnvVar) []string {
	pairs := []string{"$$", "$"}
	for _, variable := range env {
		pairs = append(pairs, "$("+variable.Name+")", variable.Value)
	}
	filler, filled := strings.NewReplacer(pairs...), make([]string, len(command))
	for i, word := range command {
		filled[i] = filler.Replace(word)
	}
	return filled
}

func requestOf(get *corev1.HTTPGetAction, address string) string {
	target, err := url.Parse("/" + strings.TrimPrefix(get.Path, "/"))
	if err != nil {
		target = &url.URL{Path: get.Path}
	}
	header := http.Header{}
	for _, each := range get.HTTPHeaders {
		header.Add(each.Name, each.Value)
	}
	// An application may keep the kubelet's requests out of its log by these.
	header.Set("User-Agent", cmp.Or(header.Get("User-Agent"), "kube-probe/verify"))
	header.Set("Accept", cmp.Or(header.Get("Accept"), "*/*"))
	request := http.Request{Method: http.MethodGet, URL: target, Host: cmp.Or(header.Get("Host"), address), Header: header, Close: true}
	var text strings.Builder
	_ = request.Write(&text) // a request that cannot be written leaves a probe of the port
	return text.String()
}
