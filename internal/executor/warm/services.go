package warm

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/verify/verify/internal/cluster/objects"
)

func hasAddress(service *corev1.Service) bool {
	return service.Spec.ClusterIP != "" && service.Spec.ClusterIP != corev1.ClusterIPNone
}

// serviceLinks are the variables that the kubelet would give the container now for the Services of its namespace.
func serviceLinks(ctx context.Context, client objects.Client, job *batchv1.Job, container corev1.Container) ([]string, error) {
	if !ptr.Deref(job.Spec.Template.Spec.EnableServiceLinks, true) {
		return nil, nil
	}
	list, err := objects.Call(ctx, client, "list the Services", func(ctx context.Context) (*corev1.ServiceList, error) {
		return client.Typed.CoreV1().Services(job.Namespace).List(ctx, metav1.ListOptions{})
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
