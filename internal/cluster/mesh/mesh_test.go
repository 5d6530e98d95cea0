package mesh

import (
	"errors"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/verify/verify/internal/cluster/kube"
)

func labelled(text string) labels.Set {
	set, _ := labels.ConvertSelectorToLabelsMap(text)
	return set
}

func TestAsksForInjection(t *testing.T) {
	for _, c := range []struct {
		namespace, pod string
		want           bool
	}{
		{"", "", false},
		{"istio-injection=enabled", "", true},
		{"istio.io/rev=canary", "", true},
		{"istio-injection=disabled,istio.io/rev=canary", "sidecar.istio.io/inject=true", false},
		{"istio-injection=enabled", "sidecar.istio.io/inject=false", false},
		{"", "sidecar.istio.io/inject=true", true},
		{"istio.io/dataplane-mode=ambient", "", false},
	} {
		if got := AsksForInjection(labelled(c.namespace), &corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labelled(c.pod)}}); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestTheAuthorsProxyConfigSurvives(t *testing.T) {
	for config, want := range map[string]string{
		`{"concurrency": 2}`:                     "concurrency: 2\nholdApplicationUntilProxyStarts: true\n",
		"holdApplicationUntilProxyStarts: false": "holdApplicationUntilProxyStarts: false",
	} {
		meta := metav1.ObjectMeta{Annotations: map[string]string{"proxy.istio.io/config": config}}
		if annotate(&meta, false); len(meta.Annotations) != 1 || meta.Annotations["proxy.istio.io/config"] != want {
			t.Errorf("got %q", meta.Annotations)
		}
	}
}

func TestFindInjector(t *testing.T) {
	pod := func(label string, phase corev1.PodPhase, ready ...bool) runtime.Object {
		p := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: string(phase), Namespace: "istio-system", Labels: labelled(label)}}
		for _, isReady := range ready {
			p.Spec.Containers = append(p.Spec.Containers, corev1.Container{})
			p.Status = corev1.PodStatus{Phase: phase, ContainerStatuses: append(p.Status.ContainerStatuses, corev1.ContainerStatus{Ready: isReady})}
		}
		return p
	}
	webhook := func(service *admissionv1.ServiceReference) runtime.Object {
		return &admissionv1.MutatingWebhookConfiguration{
			Webhooks: []admissionv1.MutatingWebhook{{Name: "rev.sidecar-injector.istio.io", ClientConfig: admissionv1.WebhookClientConfig{Service: service}}},
		}
	}
	objects := func(list ...runtime.Object) []runtime.Object { return list }
	for name, c := range map[string]struct {
		objects []runtime.Object
		// confined users may list only within a namespace.
		confined bool
		want     State
	}{
		"nothing":               {objects(pod("istio=ingressgateway", "Running", true)), false, Absent},
		"sidecar-injector":      {objects(pod("istio=sidecar-injector", "Running", true)), false, Ready},
		"one of two pods":       {objects(pod("istio=pilot", "Pending", false), pod("app=istiod", "Running", true)), false, Ready},
		"one of two containers": {objects(pod("istio=pilot", "Running", true, false), webhook(nil)), false, Unready},
		"remote":                {objects(webhook(nil)), false, Ready},
		"scaled to zero":        {objects(webhook(&admissionv1.ServiceReference{Name: "istiod"})), false, Unready},
		"forbidden":             {nil, true, Unknown},
		"istio-system alone":    {objects(pod("app=istiod", "Running", true)), true, Ready},
	} {
		client := fake.NewClientset(c.objects...)
		client.PrependReactor("list", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
			return c.confined && action.GetNamespace() == "", nil, apierrors.NewForbidden(action.GetResource().GroupResource(), "", errors.New("no"))
		})
		if got, err := FindInjector(t.Context(), client, kube.Retry{}); err != nil || got.State != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
