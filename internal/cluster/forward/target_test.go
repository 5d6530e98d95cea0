package forward

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/verify/verify/internal/cluster/objects"
)

func TestWhichPortIsMeant(t *testing.T) {
	web := corev1.Container{Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}}}
	proxy := corev1.Container{Ports: []corev1.ContainerPort{{Name: "admin", ContainerPort: 9000}}}
	plain := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{web}}}
	withSidecar := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{web}, InitContainers: []corev1.Container{proxy}}}
	headless := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Ports: []corev1.ServicePort{
		{Name: "web", Port: 80, TargetPort: intstr.FromString("http")},
		{Name: "metrics", Port: 90, TargetPort: intstr.FromInt32(9090)},
	}}}
	for _, c := range []struct {
		service    *corev1.Service
		pod        *corev1.Pod
		port, want string
	}{
		{nil, plain, "", "8080"},
		{nil, plain, "1234", "1234"},
		{nil, plain, "grpc", "has no port grpc"},
		{nil, withSidecar, "admin", "9000"},
		{nil, withSidecar, "", "name one with `port`"},
		{headless, plain, "web", "8080"},
		{headless, plain, "90", "9090"},
		{headless, plain, "8080", "has no port 8080"},
		{headless, plain, "", "name one with `port`"},
	} {
		target := Target{Ref: objects.Ref{RESTMapping: &meta.RESTMapping{}, Name: "web"}, Port: c.port}
		var (
			number int32
			err    error
		)
		wanted := intstr.Parse(c.port)
		if c.service != nil {
			wanted, err = target.targetPort(c.service)
		}
		if err == nil {
			number, err = target.containerPort(c.pod, wanted)
		}
		if err == nil && fmt.Sprint(number) != c.want || err != nil && !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("port %q: got %d, %v; want %s", c.port, number, err, c.want)
		}
	}
}
