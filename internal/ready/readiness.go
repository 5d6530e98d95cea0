package ready

import (
	"context"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/verify/verify/internal/manifest"
	"github.com/verify/verify/internal/objects"
	"github.com/verify/verify/pkg/diag"
)

// Readiness holds when a rollout has finished, a Job has completed, a Service
// has endpoints, or any other object is current.
func Readiness(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	switch {
	case r.Is("batch", "Job"):
		return jobReadiness(object)
	case r.Is("", "Pod"):
		return podReadiness(object)
	case r.Is("", "Service"):
		return serviceReadiness(ctx, c, object)
	case r.Is("", "PersistentVolumeClaim"):
		return nil, nil // many bind only once a pod uses them, and that pod is waited for
	}
	state, err := status.Compute(object)
	if err != nil || state.Status == status.CurrentStatus {
		return nil, err
	}
	return &diag.Unready{Status: state.Message, Failed: state.Status == status.FailedStatus}, nil
}

// kstatus would call a running Job, and a failed pod, current.

func jobReadiness(object manifest.Object) (*diag.Unready, error) {
	job, err := objects.As[batchv1.Job](object)
	if err != nil {
		return nil, err
	}
	for _, condition := range job.Status.Conditions {
		switch holds := condition.Status == corev1.ConditionTrue; {
		case holds && condition.Type == batchv1.JobComplete:
			return nil, nil
		case holds && (condition.Type == batchv1.JobFailed || condition.Type == batchv1.JobFailureTarget):
			return &diag.Unready{Status: condition.Message, Failed: true}, nil
		}
	}
	return &diag.Unready{Status: "it has not completed"}, nil
}

func podReadiness(object manifest.Object) (*diag.Unready, error) {
	pod, err := objects.As[corev1.Pod](object)
	if err != nil || pod.Status.Phase == corev1.PodSucceeded || IsReady(pod) {
		return nil, err
	}
	return &diag.Unready{Status: "it is " + string(pod.Status.Phase) + ", and not ready", Failed: pod.Status.Phase == corev1.PodFailed}, nil
}

// IsReady reports whether a pod can take traffic.
func IsReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func serviceReadiness(ctx context.Context, c objects.Client, object manifest.Object) (*diag.Unready, error) {
	service, err := objects.As[corev1.Service](object)
	if err != nil || len(service.Spec.Selector) == 0 || service.Spec.Type == corev1.ServiceTypeExternalName {
		return nil, err
	}
	list, err := objects.Call(ctx, c, "list the endpoints of service/"+service.Name, func(ctx context.Context) (*discoveryv1.EndpointSliceList, error) {
		return c.Typed.DiscoveryV1().EndpointSlices(service.Namespace).List(ctx, metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + service.Name})
	})
	if err != nil {
		return nil, err
	}
	for _, slice := range list.Items {
		if slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return ptr.Deref(e.Conditions.Ready, true) }) {
			return nil, nil
		}
	}
	return &diag.Unready{Service: true, Status: fmt.Sprint("its selector is ", labels.Set(service.Spec.Selector))}, nil
}
