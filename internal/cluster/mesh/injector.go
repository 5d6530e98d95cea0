package mesh

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
)

// State is how Istio's sidecar injector is doing.
type State string

// The states.
const (
	Ready   State = "ready"
	Unready State = "not ready"
	Absent  State = "absent"
	// Unknown means that the user may not look.
	Unknown State = "unknown"
)

// Injector is what was found out about the injector.
type Injector struct {
	State State
	// Evidence is never empty for Unready.
	Evidence []string
}

// FindInjector looks at the injector's pods, and failing those at its webhook.
func FindInjector(ctx context.Context, client kubernetes.Interface, retry kube.Retry) (Injector, error) {
	pods, sawAll, err := injectorPods(ctx, client, retry)
	if err != nil {
		return Injector{}, err
	}
	var unready []string
	for _, pod := range pods {
		ready := 0
		for _, status := range pod.Status.ContainerStatuses {
			if status.Ready {
				ready++
			}
		}
		line := fmt.Sprintf("pod %s/%s is %s, with %d of %d containers ready", pod.Namespace, pod.Name, pod.Status.Phase, ready, len(pod.Spec.Containers))
		if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil && ready == len(pod.Spec.Containers) {
			return Injector{Ready, []string{line}}, nil
		}
		if !slices.Contains(unready, line) {
			unready = append(unready, line)
		}
	}
	switch {
	case len(unready) > 0:
		return Injector{Unready, unready}, nil
	case !sawAll:
		return Injector{State: Unknown}, nil
	}
	return judgeWebhook(ctx, client, retry)
}

// injectorPods falls back to Istio's usual namespace for a user who may not list them all.
func injectorPods(ctx context.Context, client kubernetes.Interface, retry kube.Retry) (pods []corev1.Pod, sawAll bool, err error) {
	for _, namespace := range []string{metav1.NamespaceAll, "istio-system"} {
		for _, selector := range []string{"istio in (sidecar-injector,pilot)", "app=istiod"} {
			var list *corev1.PodList
			list, err = kube.Fetch(ctx, retry, func(ctx context.Context) (*corev1.PodList, error) {
				return client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
			})
			if err != nil {
				break
			}
			pods = append(pods, list.Items...)
		}
		if !apierrors.IsForbidden(err) {
			return pods, namespace == metav1.NamespaceAll, err
		}
	}
	return nil, false, nil
}

// judgeWebhook is for a cluster without injector pods, whose control plane may be elsewhere.
func judgeWebhook(ctx context.Context, client kubernetes.Interface, retry kube.Retry) (Injector, error) {
	list, err := kube.Fetch(ctx, retry, func(ctx context.Context) (*admissionv1.MutatingWebhookConfigurationList, error) {
		return client.AdmissionregistrationV1().MutatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	})
	if apierrors.IsForbidden(err) {
		return Injector{State: Unknown}, nil
	} else if err != nil {
		return Injector{}, err
	}
	found := Injector{State: Absent}
	for _, configuration := range list.Items {
		for _, webhook := range configuration.Webhooks {
			if configuration.Labels["app"] != "sidecar-injector" && !strings.HasSuffix(webhook.Name, "sidecar-injector.istio.io") {
				continue
			}
			if isRemote(ctx, client, retry, webhook.ClientConfig.Service) {
				return Injector{Ready, []string{"webhook " + configuration.Name + " calls an injector outside the cluster"}}, nil
			}
			found = Injector{Unready, []string{"webhook " + configuration.Name + " exists, but no injector pod does"}}
		}
	}
	return found, nil
}

// isRemote reports whether the webhook calls a URL, or a Service that selects no pods.
func isRemote(ctx context.Context, client kubernetes.Interface, retry kube.Retry, target *admissionv1.ServiceReference) bool {
	if target == nil {
		return true
	}
	service, err := kube.Fetch(ctx, retry, func(ctx context.Context) (*corev1.Service, error) {
		return client.CoreV1().Services(target.Namespace).Get(ctx, target.Name, metav1.GetOptions{})
	})
	return err == nil && len(service.Spec.Selector) == 0
}
