package ready

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/diag"
)

// readiness holds when a rollout has finished, a Job has completed, a Service
// has endpoints, or any other object is current.
func (w *wait) readiness(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	switch {
	case r.Is("batch", "Job"):
		return jobReadiness(object)
	case r.Is("", "Pod"):
		return podReadiness(object)
	case r.Is("", "Service"):
		return w.serviceReadiness(ctx, object)
	case r.Is("", "PersistentVolumeClaim"):
		return nil, nil // many bind only once a pod uses them, and that pod is waited for
	}
	return Current(ctx, c, r, object)
}

// Current holds when an object's status has caught up with its spec, and any rollout has finished.
func Current(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object) (*diag.Unready, error) {
	state, err := status.Compute(object)
	if err != nil {
		return nil, err
	}
	var unready *diag.Unready
	if state.Status != status.CurrentStatus {
		unready = &diag.Unready{Status: state.Message, Failed: state.Status == status.FailedStatus}
	}
	if r.Is("apps", "Deployment") || r.Is("apps", "StatefulSet") || r.Is("apps", "DaemonSet") {
		return rolloutReadiness(ctx, c, r, object, unready)
	}
	return unready, nil
}

// rollout is the part that Deployments, StatefulSets and DaemonSets have of their updates.
type rollout struct {
	Spec struct {
		Replicas       int32                            `json:"replicas"`
		UpdateStrategy appsv1.StatefulSetUpdateStrategy `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64 `json:"observedGeneration"`
		ReadyReplicas      int32 `json:"readyReplicas"`
	} `json:"status"`
}

// rolloutReadiness adds what kstatus leaves out: a pod of an older revision, even
// one that is terminating, could answer a test in the new one's place.
func rolloutReadiness(ctx context.Context, c objects.Client, r objects.Ref, object manifest.Object, unready *diag.Unready) (*diag.Unready, error) {
	state, err := objects.As[rollout](object)
	if err != nil {
		return nil, err
	}
	strategy := state.Spec.UpdateStrategy
	manual := strategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	switch {
	case state.Status.ObservedGeneration < object.GetGeneration():
		return cmp.Or(unready, &diag.Unready{Status: "its controller has not seen it yet"}), nil
	case unready != nil && !manual, strategy.RollingUpdate != nil && ptr.Deref(strategy.RollingUpdate.Partition, 0) > 0:
		return unready, nil // a partition keeps older pods on purpose
	}
	switch older, err := c.OlderPod(ctx, r, object); {
	case err != nil:
		return nil, err
	case older != nil && manual && older.DeletionTimestamp == nil:
		return &diag.Unready{Failed: true, Status: "pod " + older.Name + " is of an older revision, and updateStrategy OnDelete will not replace it"}, nil
	case older != nil:
		return &diag.Unready{Status: "pod " + older.Name + " of an older revision has not stopped yet", Draining: unready == nil && older.DeletionTimestamp != nil}, nil
	case state.Status.ReadyReplicas < state.Spec.Replicas:
		return &diag.Unready{Status: fmt.Sprintf("%d of %d pods are ready", state.Status.ReadyReplicas, state.Spec.Replicas)}, nil
	}
	return unready, nil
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
