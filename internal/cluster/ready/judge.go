package ready

import (
	"fmt"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/kubectl/pkg/util/podutils"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

// The judge functions send no request. Each returns nil for an object that is ready.

// judgeByKind knows the custom kinds whose status kstatus misreads.
func judgeByKind(object manifest.Object) (*diag.Unready, error) {
	switch kind := object.GroupVersionKind(); {
	case kind.Group == argoGroup && kind.Kind == "Application":
		return judgeArgoApplication(object)
	case kind.Group == argoGroup && kind.Kind == "Rollout":
		return judgeArgoRollout(object)
	case isFluxGroup(kind.Group):
		return judgeFlux(object)
	}
	return judgeStatus(withNumericGeneration(object))
}

// withNumericGeneration mends an observedGeneration that is a string, which kstatus refuses. One that is no number is dropped.
func withNumericGeneration(object manifest.Object) manifest.Object {
	path := []string{"status", "observedGeneration"}
	text, isString, _ := unstructured.NestedString(object.Object, path...)
	if !isString {
		return object
	}
	mended := object.DeepCopy()
	unstructured.RemoveNestedField(mended.Object, path...)
	generation, err := strconv.ParseInt(text, 10, 64)
	if err == nil {
		_ = unstructured.SetNestedField(mended.Object, generation, path...) // the status is a map
	}
	return mended
}

// judgeStatus goes by kstatus, which knows the built-in kinds and the usual conditions of custom ones.
func judgeStatus(object manifest.Object) (*diag.Unready, error) {
	state, err := status.Compute(object)
	if err != nil {
		return nil, err
	}
	if state.Status == status.CurrentStatus {
		return nil, nil
	}
	return &diag.Unready{Status: state.Message, Failed: state.Status == status.FailedStatus}, nil
}

// judgeJob wants the Job complete. kstatus would be content with one that is running.
func judgeJob(object manifest.Object) (*diag.Unready, error) {
	job, err := objects.As[batchv1.Job](object)
	if err != nil {
		return nil, err
	}
	for _, condition := range job.Status.Conditions {
		if condition.Status != corev1.ConditionTrue {
			continue
		}
		if condition.Type == batchv1.JobComplete {
			return nil, nil
		}
		if condition.Type == batchv1.JobFailed || condition.Type == batchv1.JobFailureTarget {
			return &diag.Unready{Status: condition.Message, Failed: true}, nil
		}
	}
	return &diag.Unready{Status: "it has not completed"}, nil
}

// judgePod wants the pod ready, or ended well. kstatus would be content with one that has failed.
func judgePod(object manifest.Object) (*diag.Unready, error) {
	pod, err := objects.As[corev1.Pod](object)
	if err != nil {
		return nil, err
	}
	phase := pod.Status.Phase
	if phase == corev1.PodSucceeded || IsReady(pod) {
		return nil, nil
	}
	return &diag.Unready{Status: "it is " + string(phase) + ", and not ready", Failed: phase == corev1.PodFailed}, nil
}

// IsReady reports whether a pod can take traffic. One that is being deleted keeps its Ready condition for a while.
func IsReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && podutils.IsPodReady(pod)
}

// selectsPods reports whether the cluster makes the Service's endpoints. Other Services have none to wait for.
func selectsPods(service *corev1.Service) bool {
	return len(service.Spec.Selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName
}

// judgeService wants one ready endpoint of a Service that selects pods.
func judgeService(service *corev1.Service, endpoints []discoveryv1.EndpointSlice) *diag.Unready {
	for _, slice := range endpoints {
		for _, endpoint := range slice.Endpoints {
			// The API says to take an unknown state for ready.
			if ptr.Deref(endpoint.Conditions.Ready, true) {
				return nil
			}
		}
	}
	return &diag.Unready{Service: true, Status: fmt.Sprint("its selector is ", labels.Set(service.Spec.Selector))}
}
