package warm

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
)

// Routes are those to Services that have just got their first pods. Its zero value has none.
// A held pod tries them until they work. Any other test waits for that, or for as long as they can take.
type Routes struct {
	mu        sync.Mutex
	addresses []string
	due       time.Time
	// isUntestable says that one of them cannot be tried.
	isUntestable bool
}

// Expect adds those of the Services, which work by then at the latest.
func (r *Routes) Expect(services []*corev1.Service, due time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, service := range services {
		if len(service.Spec.Selector) == 0 {
			continue
		}
		r.due = due
		// A node writes the rules for all ports of a Service at once.
		at := slices.IndexFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Protocol == corev1.ProtocolTCP })
		if at < 0 || !hasAddress(service) {
			r.isUntestable = true
			continue
		}
		r.addresses = append(r.addresses, net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(service.Spec.Ports[at].Port))))
	}
}

// Pending gives the addresses to try, and for how long. Without any, that time has to pass.
func (r *Routes) Pending() (addresses []string, left time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if left = max(time.Until(r.due), 0); r.isUntestable || left == 0 {
		return nil, left
	}
	return r.addresses, left
}

// noteWorking ends the wait for all tests, once a pod has tried the routes.
func (r *Routes) noteWorking() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.due = time.Time{}
}

// Await returns once the routes work, or ctx has ended.
func (r *Routes) Await(ctx context.Context) {
	const period = 10 * time.Millisecond
	for _, left := r.Pending(); left > 0 && kube.Sleep(ctx, min(left, period)); {
		_, left = r.Pending()
	}
}

func hasAddress(service *corev1.Service) bool {
	return service.Spec.ClusterIP != "" && service.Spec.ClusterIP != corev1.ClusterIPNone
}

// serviceLinks are the variables that the kubelet would give the container now for the Services of its namespace.
func serviceLinks(ctx context.Context, client objects.Client, namespace string, pod *corev1.PodSpec, container corev1.Container) ([]string, error) {
	if !ptr.Deref(pod.EnableServiceLinks, true) {
		return nil, nil
	}
	list, err := objects.Call(ctx, client, "list the Services", func(ctx context.Context) (*corev1.ServiceList, error) {
		return client.Typed.CoreV1().Services(namespace).List(ctx, metav1.ListOptions{})
	})
	if err != nil {
		return nil, err
	}
	var links []string
	for i := range list.Items {
		links = append(links, linksOf(&list.Items[i])...)
	}
	// The container's own variables win.
	return slices.DeleteFunc(links, func(link string) bool {
		return slices.ContainsFunc(container.Env, func(own corev1.EnvVar) bool { return strings.HasPrefix(link, own.Name+"=") })
	}), nil
}

func linksOf(service *corev1.Service) []string {
	if !hasAddress(service) || len(service.Spec.Ports) == 0 {
		return nil
	}
	spell := func(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }
	name, host := spell(service.Name), service.Spec.ClusterIP
	links := []string{name + "_SERVICE_HOST=" + host, fmt.Sprintf("%s_SERVICE_PORT=%d", name, service.Spec.Ports[0].Port)}
	for i, port := range service.Spec.Ports {
		number, protocol := strconv.Itoa(int(port.Port)), strings.ToLower(string(port.Protocol))
		url := protocol + "://" + net.JoinHostPort(host, number)
		if port.Name != "" {
			links = append(links, name+"_SERVICE_PORT_"+spell(port.Name)+"="+number)
		}
		if i == 0 {
			links = append(links, name+"_PORT="+url)
		}
		prefix := name + "_PORT_" + number + "_" + spell(protocol)
		links = append(links, prefix+"="+url, prefix+"_PROTO="+protocol, prefix+"_PORT="+number, prefix+"_ADDR="+host)
	}
	return links
}
