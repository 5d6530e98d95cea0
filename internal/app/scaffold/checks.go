package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
)

// endpoint is a port of a Service that answers HTTP.
type endpoint struct {
	service, namespace string
	port               int32
	// isOnlyPort says that the Service has no other.
	isOnlyPort bool
	// probe is nil if the pods have none for that port.
	probe  *corev1.HTTPGetAction
	behind workload
}

// endpointsAmong has at most one for each Service.
func endpointsAmong(all []manifest.Object, workloads []workload) []endpoint {
	var endpoints []endpoint
	for _, object := range all {
		if object.GetKind() != "Service" || object.GetAPIVersion() != "v1" {
			continue
		}
		service, err := objects.As[corev1.Service](object)
		at := slices.IndexFunc(workloads, func(w workload) bool { return w.isBehind(service) })
		if err != nil || at < 0 {
			continue
		}
		if found, answers := endpointOf(service, workloads[at]); answers {
			endpoints = append(endpoints, found)
		}
	}
	return endpoints
}

func endpointOf(service *corev1.Service, behind workload) (found endpoint, answers bool) {
	found = endpoint{service: service.Name, namespace: service.Namespace, isOnlyPort: len(service.Spec.Ports) == 1, behind: behind}
	targetOf := func(port corev1.ServicePort) int32 { return cmp.Or(behind.portNumber(port.TargetPort), port.Port) }
	for _, probe := range httpProbesOf(behind) {
		for _, port := range service.Spec.Ports {
			if targetOf(port) == behind.portNumber(probe.Port) {
				found.port, found.probe = port.Port, probe
				return found, true
			}
		}
	}
	for _, port := range service.Spec.Ports {
		if seemsHTTP(port, targetOf(port)) && !behind.hasGRPCProbe(targetOf(port)) {
			found.port = port.Port
			return found, true
		}
	}
	return found, false
}

// localURL finds the address in the command of a probe, such as `curl localhost:8080/ready`.
var localURL = regexp.MustCompile(`(https://)?(?:localhost|127\.0\.0\.1):(\d{1,5})(/[\w./-]*)`)

// httpProbesOf lists the readiness probes first.
func httpProbesOf(w workload) []*corev1.HTTPGetAction {
	var ready, others []*corev1.Probe
	for _, container := range w.pod.Spec.Containers {
		ready, others = append(ready, container.ReadinessProbe), append(others, container.StartupProbe, container.LivenessProbe)
	}
	var requests []*corev1.HTTPGetAction
	for _, probe := range slices.Concat(ready, others) {
		switch {
		case probe == nil:
		case probe.HTTPGet != nil:
			requests = append(requests, probe.HTTPGet)
		case probe.Exec != nil:
			if parts := localURL.FindStringSubmatch(strings.Join(probe.Exec.Command, " ")); parts != nil && parts[1] == "" {
				requests = append(requests, &corev1.HTTPGetAction{Port: intstr.Parse(parts[2]), Path: parts[3]})
			}
		}
	}
	return requests
}

func (w workload) hasGRPCProbe(port int32) bool {
	return slices.ContainsFunc(w.pod.Spec.Containers, func(c corev1.Container) bool {
		return c.ReadinessProbe != nil && c.ReadinessProbe.GRPC != nil && c.ReadinessProbe.GRPC.Port == port
	})
}

var usualHTTPPorts = []int32{80, 3000, 4000, 5000, 5001, 8000, 8001, 8080, 8081, 8888}

func seemsHTTP(port corev1.ServicePort, target int32) bool {
	name := port.Name
	if port.AppProtocol != nil {
		name = *port.AppProtocol
	}
	if cmp.Or(port.Protocol, corev1.ProtocolTCP) != corev1.ProtocolTCP || hasWord(name, "grpc", "h2c", "https", "tls") {
		return false
	}
	return hasWord(name, "http", "web") || slices.Contains(usualHTTPPorts, port.Port) || slices.Contains(usualHTTPPorts, target)
}

// url is for a pod of the cluster.
func (e endpoint) url() string {
	address := strings.TrimSuffix(e.service+"."+e.namespace, ".")
	if e.port != 80 {
		address += fmt.Sprint(":", e.port)
	}
	return "http://" + address
}

func (e endpoint) test() test {
	fields := []string{"service: " + scalar(e.service)}
	if e.namespace != "" {
		fields = append(fields, "namespace: "+scalar(e.namespace))
	}
	if !e.isOnlyPort {
		fields = append(fields, "port: "+strconv.Itoa(int(e.port)))
	}
	t := test{name: e.service + "-answers"}
	if e.probe == nil {
		t.comment = "There is no HTTP probe to go by, so even a 404 passes. Name a path that exists, and remove `expect`."
		fields = append(fields, "path: /", `expect: {status: "2xx,3xx,4xx"}`)
	} else {
		fields = append(fields, probeFields(e.probe)...)
	}
	t.lines = []string{"http: {" + strings.Join(fields, ", ") + "}"}
	return t
}

func probeFields(probe *corev1.HTTPGetAction) []string {
	path := "/" + strings.TrimPrefix(probe.Path, "/")
	fields := []string{"path: " + template(path)}
	var headers []string
	for _, header := range probe.HTTPHeaders {
		headers = append(headers, scalar(header.Name)+": "+template(header.Value))
	}
	if len(headers) > 0 {
		fields = append(fields, "headers: {"+strings.Join(headers, ", ")+"}")
	}
	// The kubelet checks no certificate, and takes a redirect for a success. A front page often has one.
	if probe.Scheme == corev1.URISchemeHTTPS {
		fields = append(fields, "tls: {insecure: true}")
	}
	if path == "/" {
		fields = append(fields, `expect: {status: "2xx,3xx"}`)
	}
	return fields
}

// stayUpTest is for a workload that there is nothing to ask.
func (w workload) stayUpTest() test {
	var selector []string
	for _, key := range slices.Sorted(maps.Keys(w.pod.Labels)) {
		selector = append(selector, key+"="+w.pod.Labels[key])
	}
	pick := "resource: pods, selector: " + scalar(strings.Join(selector, ","))
	if w.kind == "Pod" {
		pick = "resource: " + scalar("pod/"+w.name)
	}
	if w.namespace != "" {
		pick += ", namespace: " + scalar(w.namespace)
	}
	return test{
		name: w.name + "-stays-up", comment: "This shows only that it does not crash at its start. Add a test that uses it.",
		lines: []string{"assert:", `  - {` + pick + `, cel: "object.status.containerStatuses.all(c, c.ready)", holdsFor: 5s}`},
	}
}
